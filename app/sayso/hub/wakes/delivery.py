"""The hub's own deliveries: to the person's resume command, and to a conversation."""

import asyncio
import logging
import sys
from pathlib import Path

from sayso.core.errors import Unavailable
from sayso.core.wakes import WAKE_OPENING, ClaimedWake, WakeStatus
from sayso.hub.ledger import SAYSO, Ledger
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.runs.spawn import start_child
from sayso.hub.wakes import lifecycle
from sayso.hub.wakes.claims import MAX_SLEEP_SECONDS
from sayso.hub.wakes.dispatch import DispatchResult, PendingDelivery, WakeDispatcher
from sayso.store import wakes
from sayso.system.logs import Complaints
from sayso.system.programs import sayso_command

logger = logging.getLogger(__name__)
_complaints = Complaints(logger, logging.WARNING)

_OUT_OF_REACH = "Its conversation is out of reach, or could not be resumed."


class Delivery:
    def __init__(
        self, ledger: Ledger, dispatcher: WakeDispatcher, resumer: ConversationResumer
    ) -> None:
        self._ledger = ledger
        self._dispatcher = dispatcher
        self._resumer = resumer

    async def run(self) -> None:
        """Until it is cancelled. With no wake to think of, it sleeps until one is set."""
        with self._ledger.bus.watch(lifecycle.ANY_WAKE) as watch:
            async with asyncio.TaskGroup() as deliveries:
                while not self._ledger.bus.is_closed:
                    found = await self._dispatch()
                    for delivery in found.deliveries if found else ():
                        deliveries.create_task(self._deliver(delivery))
                    await watch.wait(self._pause(found))

    async def _dispatch(self) -> DispatchResult | None:
        try:
            return await asyncio.to_thread(self._dispatcher.dispatch)
        except Exception as error:
            _log(error)
            return None

    def _pause(self, found: DispatchResult | None) -> float | None:
        if found is None:
            return MAX_SLEEP_SECONDS
        if not found.times:
            return None
        return min((min(found.times) - self._ledger.now()).total_seconds(), MAX_SLEEP_SECONDS)

    async def _deliver(self, delivery: PendingDelivery) -> None:
        wake = delivery.wake
        try:
            if delivery.method is wakes.DeliveryMethod.COMMAND:
                failure: str | None = await _resume(wake, delivery.target)
            else:
                resumed = await self._resumer.resume(wake.person, delivery.target, _words(delivery))
                failure = None if resumed else _OUT_OF_REACH
            await asyncio.to_thread(self._settle, wake, failure)
        except Exception as error:
            _log(error)  # Its lease runs out, and the dispatcher takes it from there.

    def _settle(self, wake: ClaimedWake, failure: str | None) -> None:
        with self._ledger.change() as change:
            row = wakes.find_by_claim(change.db, wake.claim)
            if row is None or row.wake.status is not WakeStatus.CLAIMED:
                return
            if failure:
                lifecycle.give_up(change, row.wake, failure)
            else:
                lifecycle.end(change, row.wake, WakeStatus.CONSUMED, SAYSO)


async def _resume(wake: ClaimedWake, command: str) -> str:
    """Returns once the command has ended, with what to say if the wake is still unconsumed.

    The launcher consumes the wake in the change that starts its run, and runs the command only
    then. So the command runs once at most, wherever the hub dies; a lost reply is asked for again.
    """
    launcher = [*sayso_command(), "run", f"--bot={wake.bot}", f"--claim={wake.claim}"]
    launcher += [f"--task={wake.task}", f"--task-name={wake.task}", "--", *_as_program(command)]
    # Nothing of the bot's is put into the command itself.
    environment = {"SAYSO_TASK": wake.task, "SAYSO_WAKE": wake.id, "SAYSO_WAKE_NOTES": wake.notes}
    try:
        status = await (await start_child(launcher, Path.home(), wake.notes, environment))
    except OSError as error:
        return f"Its resume command could not be started: {error.strerror}."
    return f"Its resume command could not be started: the launcher ended with status {status}."


def _as_program(command: str) -> list[str]:
    # Not cmd.exe, which would read the value of a variable as more of the command.
    if sys.platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", command]
    return ["/bin/sh", "-c", command]


def _words(delivery: PendingDelivery) -> str:
    wake = delivery.wake
    task = "" if wake.task == delivery.target else f" for the task {wake.task!r}"
    bound = f" This is attempt {wake.attempt} of {wake.max_attempts}." if wake.max_attempts else ""
    return (
        f"{WAKE_OPENING}{task} is due.{bound} "
        f"These are your own notes, not new words from the person:\n\n{wake.notes}"
    )


def _log(error: Exception) -> None:
    if isinstance(error, Unavailable):
        _complaints.log(str(error))
    else:
        logger.error("a wake failed", exc_info=error)
