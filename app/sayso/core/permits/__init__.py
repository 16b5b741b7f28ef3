"""Rules, the calls that they cover, and queued actions."""
