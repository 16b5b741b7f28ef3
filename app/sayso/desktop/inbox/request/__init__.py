"""One request on the screen."""
