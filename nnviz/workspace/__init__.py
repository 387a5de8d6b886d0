"""What a user can do to the open run, and how its training is paced. No Qt."""
