"""The numbers behind the Backprop page."""
