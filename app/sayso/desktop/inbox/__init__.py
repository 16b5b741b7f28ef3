"""The main window, and its Inbox page."""
