"""The timer for expiry and upkeep. Due times live in the database, so a restart loses none."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sayso.core.errors import SaysoError, Unavailable
from sayso.hub.bus import ANYTHING
from sayso.hub.ledger import Ledger
from sayso.system.logs import Complaints

logger = logging.getLogger(__name__)

# Does what is due, and says when it next will be.
TimedTask = Callable[[], datetime | None]

# A sleep does not count the time that the machine was suspended, so none is trusted for long.
_MAX_SLEEP_SECONDS = 30.0
_MIN_SLEEP_SECONDS = 0.1
_RETRY = timedelta(seconds=2)


async def run_timer(ledger: Ledger, tasks: Sequence[TimedTask]) -> None:
    complaints = Complaints(logger, logging.WARNING)
    with ledger.bus.watch(ANYTHING) as watch:
        while not ledger.bus.is_closed:
            due = await asyncio.to_thread(_run_due, ledger, tasks, complaints)
            left = (due - ledger.now()).total_seconds() if due else _MAX_SLEEP_SECONDS
            await watch.wait(min(left, _MAX_SLEEP_SECONDS))
            if not ledger.bus.is_closed:
                await asyncio.sleep(_MIN_SLEEP_SECONDS)  # A burst of changes costs one round.


def _run_due(ledger: Ledger, tasks: Sequence[TimedTask], complaints: Complaints) -> datetime | None:
    due_times = []
    for task in tasks:
        try:
            due_times.append(task())
        except Unavailable as error:
            complaints.log(str(error))
            due_times.append(ledger.now() + _RETRY)
        except SaysoError as error:
            logger.error("%s", error)
        except Exception:
            logger.exception("a timed task failed")
    return min(filter(None, due_times), default=None)
