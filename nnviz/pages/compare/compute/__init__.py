"""The numbers behind the Compare page."""
