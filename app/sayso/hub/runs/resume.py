"""Getting a coding agent's finished conversation going again."""

import asyncio
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TypeVar

import sqlalchemy as sa

from sayso.agents import agent_named
from sayso.agents.agent import marked
from sayso.core.bots.record import RunRecord
from sayso.core.ids import long_id
from sayso.hub.background import BackgroundWork
from sayso.hub.bus import run_until
from sayso.hub.ledger import Ledger
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.liveness import is_here, is_running
from sayso.hub.runs.records import RunRecords
from sayso.hub.runs.spawn import start_child
from sayso.store import handovers, run_records

logger = logging.getLogger(__name__)

T = TypeVar("T")

HANDOVER = timedelta(seconds=3)  # For an idle hook to take the text; it may be reconnecting.

_START_SECONDS = 60


@dataclass
class ConversationResumer:
    ledger: Ledger
    background: BackgroundWork
    records: RunRecords

    async def idle(self, context: HookContext, connection: HookConnection) -> str | None:
        """An open terminal waits here between turns, for text that begins the next one."""
        return await run_until(
            connection.dropped(), self._next_text(context.caller.person, context.run)
        )

    async def resume(self, person: str, run: str, text: str) -> bool:
        """Begin a turn with `text`. False if the conversation is out of reach."""
        record = await self._record(person, run)
        if record is None or record.agent is None:
            return False
        agent = agent_named(record.agent)
        if is_running(record) is not False:
            if queue := is_here(person, record) and agent.queue_command(run, text):
                if await self._start(person, record, queue, text):
                    return True
            elif await self._hand_over(person, run, text):
                return True
        # It may have closed meanwhile. While it is open, its terminal would never see a resume.
        record = await self._record(person, run)
        if record is None or not is_here(person, record) or is_running(record):
            return False
        return await self._start(person, record, agent.resume_command(run, text), text)

    async def _record(self, person: str, run: str) -> RunRecord | None:
        return await self.records.when_stored(
            lambda: self.ledger.read_once(lambda db: run_records.find(db, person, run))
        )

    async def _next_text(self, person: str, run: str) -> str | None:
        waits = partial(handovers.waits, person=person, run=run)
        while await self._until(run, waits) and not self.ledger.bus.is_closed:
            taking = asyncio.ensure_future(asyncio.to_thread(self._take, person, run))
            try:
                if text := await asyncio.shield(taking):
                    return text
            except asyncio.CancelledError:
                self.background.start(self._put_back(person, run, taking))
                raise
        return None

    async def _put_back(self, person: str, run: str, taking: asyncio.Future[str]) -> None:
        """For the hook that has taken this one's place."""
        if text := await taking:
            await asyncio.to_thread(self._offer, person, run, text)

    async def _hand_over(self, person: str, run: str, text: str) -> bool:
        offer = await asyncio.to_thread(self._offer, person, run, text)
        taken = self._until(run, lambda db: not handovers.is_offered(db, offer))
        await run_until(asyncio.sleep(HANDOVER.total_seconds()), taken)
        return not await asyncio.to_thread(self._retract, offer)

    async def _start(self, person: str, record: RunRecord, command: list[str], text: str) -> bool:
        """Whether a turn began, or the agent's program at least did not fail."""
        run = record.run
        is_argument = any(marked(text) in word for word in command)
        if (program := shutil.which(command[0])) is None:
            logger.warning("cannot resume %s: %s is not a program on the PATH", run, command[0])
            return False
        try:
            stdin = "" if is_argument else agent_named(record.agent or "").as_prompt(text)
            ending = await start_child([program, *command[1:]], record.folder, stdin)
        except OSError as error:
            logger.warning("cannot resume %s: %s", run, error)
            return False

        def has_begun(db: sa.Connection) -> bool:
            now = run_records.find(db, person, run)
            return now is not None and now.turn_count != record.turn_count

        await run_until(asyncio.wait([ending], timeout=_START_SECONDS), self._until(run, has_begun))
        return not ending.done() or ending.result() == 0 or await self._read(has_begun)

    async def _until(self, run: str, holds: Callable[[sa.Connection], bool]) -> bool:
        """False if the hub stops first."""
        return await self.ledger.bus.wait_until([run], lambda: self._read(holds))

    async def _read(self, query: Callable[[sa.Connection], T]) -> T:
        return await asyncio.to_thread(self.ledger.read_once, query)

    def _offer(self, person: str, run: str, text: str) -> str:
        with self.ledger.change() as change:
            offer, expires_at = long_id(), change.now + 2 * HANDOVER
            handovers.offer(change.db, offer, person, run, text, expires_at)
            change.subjects.add(run)
        return offer

    def _take(self, person: str, run: str) -> str:
        with self.ledger.change() as change:
            change.subjects.add(run)
            return "\n\n".join(handovers.take(change.db, person, run, change.now))

    def _retract(self, offer: str) -> bool:
        with self.ledger.change() as change:
            return handovers.retract(change.db, offer)
