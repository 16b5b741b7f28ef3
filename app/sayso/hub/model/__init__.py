"""The decision model at work in the hub."""
