"""Live runs, and the messages that reach them."""
