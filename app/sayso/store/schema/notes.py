"""Notes for recall."""
