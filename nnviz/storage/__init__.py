"""Files: workspaces, experiments, links, and exported numbers and code."""
