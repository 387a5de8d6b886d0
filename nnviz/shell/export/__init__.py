"""Pictures and animations of the real widgets."""
