"""The plot, and the card around it."""
