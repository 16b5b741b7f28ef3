"""Keeping a copy of what a call is about to destroy, and putting it back."""
