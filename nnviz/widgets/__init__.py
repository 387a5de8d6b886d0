"""What the pages share: the theme, painting, controls, plots, and the controller that joins them to the state."""
