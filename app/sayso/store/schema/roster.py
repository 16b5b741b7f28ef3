"""Live runs, messages to them, and rooms."""
