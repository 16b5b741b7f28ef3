"""A bot that proposes three actions and exits, and later does those that were approved.

    python paperwork.py propose "in 20m"
    python paperwork.py resume 1800

`resume` waits up to so many seconds for the bot's wake. The work itself is a line in paperwork.log.
"""

import sys
import time
from pathlib import Path

import sayso

TASK = "paperwork"
LOG = Path("paperwork.log")

# The type, the key by which "always" remembers it, the description and the payload.
PROPOSALS = [
    ("label", "receipts", "Label 12 new receipts", {"label": "Receipts", "count": 12}),
    ("report", "spending", "Write the spending report", {"period": "this week"}),
    ("archive", "newsletters", "Archive 40 old newsletters", {"count": 40}),
]


def propose(client: sayso.Client, come_back: str) -> None:
    for kind, key, description, payload in PROPOSALS:
        # With `once`, a second start on the same day proposes nothing new.
        once = f"{key} {time.strftime('%Y-%m-%d')}"
        action = client.actions.queue(kind, description, payload, key=key, once=once)
        print(f"{action.status}: {description}")
    client.wakes.set(come_back, "Do the paperwork that was approved.", task=TASK)


def resume(client: sayso.Client, seconds: float) -> None:
    wake = client.wakes.wait(seconds, task=TASK)
    print(f"woken: {wake.notes}" if wake else "no wake is due")
    print(client.actions.execute(carry_out))
    for action in client.actions.pending():
        print(f"still waiting: {action.description}")


def carry_out(action: sayso.QueuedAction) -> str:
    with LOG.open("a", encoding="utf-8") as log:
        print(action.description, file=log)
    return f"noted in {LOG}"


if __name__ == "__main__":
    with sayso.Client(bot="paperwork") as client:
        match sys.argv[1:]:
            case ["propose", come_back]:
                propose(client, come_back)
            case ["resume", seconds]:
                resume(client, float(seconds))
            case _:
                sys.exit(__doc__)
