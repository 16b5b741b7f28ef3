"""Adapters for agent frameworks. Each module is named after the one library that it imports."""
