"""Telling the person: native notifications, cards, and when to use neither."""
