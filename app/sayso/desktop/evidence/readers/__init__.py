"""Bytes to plain data, without widgets.

The tray imports these modules to name what a child process should run, so each imports its heavy
libraries only where it uses them.
"""


class Unreadable(Exception):
    """A file is too big or too broken for its view. The message is a sentence for the person."""
