"""Tasks and their wakes."""
