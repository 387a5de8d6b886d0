"""What a network is asked to do with its data. Each module here holds one task."""
