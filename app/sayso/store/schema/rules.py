"""Remembered rules, and queued actions."""
