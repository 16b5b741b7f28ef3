"""What bots ask and tell, and how people read and answer it."""
