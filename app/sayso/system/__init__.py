"""Paths, the settings file, the keyring, and what differs by platform."""
