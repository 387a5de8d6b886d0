"""Where points come from, and how they become a network's inputs."""
