"""The routes, one module for each area of the API."""
