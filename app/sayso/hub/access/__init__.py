"""Who may call the hub, and how often."""
