"""Getting a coding agent's finished conversation going again."""

import asyncio
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import sqlalchemy as sa

from sayso.agents import agent_named
from sayso.agents.agent import marked
from sayso.core.bots.runs import Conversation
from sayso.core.ids import long_id
from sayso.hub.background import BackgroundWork
from sayso.hub.bus import run_until
from sayso.hub.ledger import Ledger
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.conversations import is_here, is_running
from sayso.hub.runs.spawn import start_child
from sayso.store import conversations

logger = logging.getLogger(__name__)

T = TypeVar("T")

HANDOVER = timedelta(seconds=3)  # For an idle hook to take the words; it may be reconnecting.

_START_SECONDS = 60
_READ_BY_A_SHELL = (".bat", ".cmd")


@dataclass
class ConversationResumer:
    ledger: Ledger
    background: BackgroundWork

    async def idle(self, context: HookContext, connection: HookConnection) -> str | None:
        """An open terminal waits here between turns, for words that begin the next one."""
        return await run_until(
            connection.dropped(), self._next_words(context.caller.person, context.run)
        )

    async def resume(self, person: str, run: str, text: str) -> bool:
        """Begin a turn with `text`. False if the conversation is out of reach."""
        conversation = await self._read(lambda db: conversations.find(db, person, run))
        if conversation is None:
            return False
        agent = agent_named(conversation.agent)
        if is_running(conversation) is not False:
            if queue := is_here(conversation) and agent.queue_command(run, text):
                if await self._start(conversation, queue, text):
                    return True
            elif await self._hand_over(conversation, text):
                return True
        # It may have closed meanwhile. While it is open, its terminal would never see a resume.
        conversation = await self._read(lambda db: conversations.find(db, person, run))
        if conversation is None or not is_here(conversation) or is_running(conversation):
            return False
        return await self._start(conversation, agent.resume_command(run, text), text)

    async def _next_words(self, person: str, run: str) -> str | None:
        while await self._until(run, lambda db: conversations.has_words(db, person, run)):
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

    async def _hand_over(self, to: Conversation, text: str) -> bool:
        words = await asyncio.to_thread(self._offer, to.person, to.run, text)
        taken = self._until(to.run, lambda db: not conversations.is_offered(db, words))
        await run_until(asyncio.sleep(HANDOVER.total_seconds()), taken)
        return not await asyncio.to_thread(self._retract, words)

    async def _start(self, conversation: Conversation, command: list[str], text: str) -> bool:
        """Whether a turn began, or the agent's program at least did not fail."""
        person, run = conversation.person, conversation.run
        is_in_words = any(marked(text) in word for word in command)
        program = shutil.which(command[0])
        if program is None or (is_in_words and program.lower().endswith(_READ_BY_A_SHELL)):
            logger.warning("cannot rouse %s: %s is not a program on the PATH", run, command[0])
            return False
        try:
            stdin = "" if is_in_words else agent_named(conversation.agent).as_prompt(text)
            ending = await start_child([program, *command[1:]], conversation.folder, stdin)
        except OSError as error:
            logger.warning("cannot rouse %s: %s", run, error)
            return False

        def has_begun(db: sa.Connection) -> bool:
            now = conversations.find(db, person, run)
            return now is not None and now.heard_at != conversation.heard_at

        await run_until(asyncio.wait([ending], timeout=_START_SECONDS), self._until(run, has_begun))
        return not ending.done() or ending.result() == 0 or await self._read(has_begun)

    async def _until(self, run: str, holds: Callable[[sa.Connection], bool]) -> bool:
        """False if the hub stops first."""
        bus = self.ledger.bus
        with bus.watch(run) as watch:
            while not bus.is_closed:
                if await self._read(holds):
                    return True
                await watch.wait()
        return False

    async def _read(self, query: Callable[[sa.Connection], T]) -> T:
        def read() -> T:
            with self.ledger.read() as db:
                return query(db)

        return await asyncio.to_thread(read)

    def _offer(self, person: str, run: str, text: str) -> str:
        with self.ledger.change() as change:
            words, expires_at = long_id(), change.now + 2 * HANDOVER
            conversations.offer_words(change.db, words, person, run, text, expires_at)
            change.subjects.add(run)
        return words

    def _take(self, person: str, run: str) -> str:
        with self.ledger.change() as change:
            change.subjects.add(run)
            return "\n\n".join(conversations.take_words(change.db, person, run, change.now))

    def _retract(self, words: str) -> bool:
        with self.ledger.change() as change:
            return conversations.retract_words(change.db, words)
