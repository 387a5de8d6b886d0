"""The numbers behind the Train page."""
