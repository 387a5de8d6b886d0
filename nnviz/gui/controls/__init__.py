"""Widgets that send the user's intents to the controller."""
