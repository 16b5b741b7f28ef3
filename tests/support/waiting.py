"""Waiting for something that another process does and signals to nobody."""

import time

PATIENCE = 30


def eventually(probe, what="the condition", patience=PATIENCE):
    """The first true result of `probe`."""
    deadline = time.monotonic() + patience
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return found
