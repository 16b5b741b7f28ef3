"""One widget for each kind of file."""
