"""The Python SDK, and the client through which front ends reach the hub."""
