"""The numbers behind the Landscape page."""
