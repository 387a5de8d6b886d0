"""One folder for each page of the window, with its view state, its actions, its computing and its Qt views."""
