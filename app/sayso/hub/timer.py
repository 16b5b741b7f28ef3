"""The hub's one timer. Due times live in the database, so a restart loses none."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from sayso.core.errors import SaysoError
from sayso.hub.bus import ANYTHING
from sayso.hub.ledger import Ledger

logger = logging.getLogger(__name__)

# Does what is due, and says when it next will be.
Duty = Callable[[], datetime | None]

# A sleep does not count the time that the machine was suspended, so none is trusted for long.
_LONGEST_SLEEP = 30.0
_SHORTEST_SLEEP = 0.1


async def keep_time(ledger: Ledger, duties: Sequence[Duty]) -> None:
    with ledger.bus.watch(ANYTHING) as watch:
        while not ledger.bus.is_closed:
            due = await asyncio.to_thread(_perform, duties)
            left = (due - ledger.now()).total_seconds() if due else _LONGEST_SLEEP
            await watch.wait(min(left, _LONGEST_SLEEP))
            if not ledger.bus.is_closed:
                await asyncio.sleep(_SHORTEST_SLEEP)  # A burst of changes costs one round.


def _perform(duties: Sequence[Duty]) -> datetime | None:
    due_times = []
    for duty in duties:
        try:
            due_times.append(duty())
        except SaysoError as error:
            logger.error("%s", error)
        except Exception:
            logger.exception("a timed duty failed")
    return min(filter(None, due_times), default=None)
