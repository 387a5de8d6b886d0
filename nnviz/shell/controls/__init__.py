"""The bars and the settings panel that frame every page."""
