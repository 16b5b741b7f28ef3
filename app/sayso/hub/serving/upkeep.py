"""Looking, every few seconds, for the faults of which nothing tells the hub."""

import asyncio
import itertools
import logging
import math
from collections.abc import Awaitable, Callable
from socket import socket

from sayso.core.errors import Unavailable
from sayso.hub.hub import Hub
from sayso.hub.serving.local_instance import LocalInstance
from sayso.system.logs import Complaints
from sayso.system.memory import TRIM_SECONDS, trim_heap
from sayso.system.threads import in_daemon_thread

logger = logging.getLogger(__name__)

UPKEEP_SECONDS = 5.0


async def keep_up(
    hub: Hub, instance: LocalInstance | None, serve_on: Callable[[socket], Awaitable[None]]
) -> None:
    """Put back the files that clients find the hub by, check the database, and report calls."""
    complaints, was_usable = Complaints(logger, logging.WARNING), True
    for round_number in itertools.count():
        try:
            if instance and (listener := instance.restore_socket()):
                await serve_on(listener)
            if instance and instance.has_lost_files():
                await in_daemon_thread(instance.restore_files)
            await asyncio.to_thread(hub.ledger.check)
            owns_home = instance is None or instance.owns_home
            await asyncio.to_thread(hub.unchecked.report_due, with_files=owns_home)
            was_usable = True
        except Unavailable as error:
            complaints.log(str(error))
            if was_usable:  # Each waiter reads the database again, and so learns of it.
                await asyncio.to_thread(hub.ledger.bus.publish, None)
            was_usable = False
        except Exception:
            logger.exception("the hub's upkeep failed")
        if round_number % math.ceil(TRIM_SECONDS / UPKEEP_SECONDS) == 0:
            trim_heap()
        await asyncio.sleep(UPKEEP_SECONDS)
