"""The hub as a process."""
