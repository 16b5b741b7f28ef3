"""Messages to bots, and rooms."""
