"""Widgets that draw a snapshot. They never train, and never call each other."""
