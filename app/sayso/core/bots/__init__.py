"""Runs, and the messages that reach them."""
