"""Waiting for something that another process does and signals to nobody."""

import time

PATIENCE = 30


def eventually(probe, what="the condition", patience=PATIENCE):
    """The first true result of `probe`."""
    deadline = time.monotonic() + patience
    while True:
        started = time.monotonic()
        if found := probe():
            return found
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        # A probe that starts a program must leave the CPU to what it waits for.
        time.sleep(min(max(time.monotonic() - started, 0.02), 0.3))
