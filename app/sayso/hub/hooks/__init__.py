"""The hub's side of a coding agent's hooks."""
