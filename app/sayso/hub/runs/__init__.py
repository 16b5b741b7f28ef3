"""What the hub knows of each run, and how it reaches a conversation again."""
