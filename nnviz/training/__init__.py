"""Training: from a config to a run. The window, the command line and the Python API all come here."""
