"""The Rules page: what is answered for the person."""
