"""The state of the application, and the actions that change it. No Qt."""
