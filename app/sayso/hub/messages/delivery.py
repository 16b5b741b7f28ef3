"""Messages as running bots meet them: at a call, after a step and at a turn's end. And Stop."""

import asyncio
from dataclasses import dataclass

from sayso.core.bots.messages import Message
from sayso.core.bots.presence import MAX_CONTINUATIONS, Phase, Presence
from sayso.core.bots.roster import Beginning, LiveRun, Taker
from sayso.core.callers import Caller
from sayso.core.events import EventKind
from sayso.decider.decider import Decider
from sayso.hub.background import BackgroundWork
from sayso.hub.bus import RULES_AND_STOPS
from sayso.hub.ledger import Ledger
from sayso.hub.messages import mailbox
from sayso.hub.messages.rooms import Rooms
from sayso.hub.messages.sending import Sender, post_box
from sayso.hub.runs import presences, status
from sayso.hub.runs.presences import after_pending_writes
from sayso.hub.runs.resume import ConversationResumer
from sayso.store import messages, roster


@dataclass
class Messages:
    ledger: Ledger
    background: BackgroundWork
    decider: Decider
    resumer: ConversationResumer

    def __post_init__(self) -> None:
        self.sender = Sender(self.ledger, self.background, self.decider, self.resumer)
        self.rooms = Rooms(self.ledger, self.decider, self.sender)

    async def hints(self, person: str, run: str) -> str | None:
        """Take the hints that wait for this run's next step."""
        taken = await asyncio.to_thread(self.take_hints, person, run)
        return "\n\n".join(each.for_model for each in taken) or None

    def take_hints(self, person: str, run: str) -> list[Message]:
        if not self.ledger.read_once(lambda db: messages.hints_wait(db, person, run)):
            return []
        with self.ledger.change() as change:
            return mailbox.take_hints(change, person, run)

    async def continuation(self, person: str, run: str) -> str | None:
        """At a turn's end: take what keeps the agent going, if anything does."""

        def take() -> Message | None:
            with self.ledger.change() as change:
                if (presence := roster.find(change.db, person, run)) is None:
                    return None
                if presence.sequels < MAX_CONTINUATIONS:
                    return mailbox.take_turn(change, person, run, presence.bot)
                # It rests here and now, so that a message sent from now on finds it idle.
                waits = bool(messages.waiting(change.db, person, run, None))
                rested = presence.rest(change.now).but(sequels=presence.sequels * waits)
                presences.amend(change, person, run, presence.bot, lambda _: rested)
                return None

        message = await after_pending_writes(self.background, take)
        return message.for_model if message else None

    async def begin(self, caller: Caller, beginning: Beginning) -> None:
        """A bot with no hooks is busy with a task."""

        def note() -> None:
            with self.ledger.change() as change:

                def edit(presence: Presence) -> Presence:
                    return presence.begin(beginning.task, change.now)

                presences.amend(
                    change, caller.person, run_of(caller, beginning), beginning.bot, edit
                )

        await after_pending_writes(self.background, note)

    async def next(self, caller: Caller, taker: Taker, seconds: float) -> Message | None:
        """A bot with no hooks has ended its turn, and waits for what begins another."""
        person, run, bus = caller.person, run_of(caller, taker), self.ledger.bus
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds

        def take() -> Message | None:
            with self.ledger.change() as change:
                return mailbox.take_turn(change, person, run, taker.bot)

        with bus.watch(post_box(person)) as watch:
            while (message := await after_pending_writes(self.background, take)) is None:
                if bus.is_closed or not await watch.wait(max(deadline - clock(), 0)):
                    break
        return message

    async def set_stopped(self, caller: Caller, run: str, *, stopped: bool) -> LiveRun:
        def store() -> status.RunSnapshot:
            with self.ledger.change() as change:
                found = status.get(change.db, caller, run, change.now)
                if found.is_stopped != stopped:
                    found.is_stopped = stopped
                    roster.set_stopped(
                        change.db, found.person, run, change.now if stopped else None
                    )
                    change.audit("run.stopped" if stopped else "run.lifted", run, caller.shown_name)
                    change.announce(EventKind.ROSTER_CHANGED, run, found.person)
                    change.subjects |= {post_box(found.person), RULES_AND_STOPS}
                return found

        found = await after_pending_writes(self.background, store)
        if not stopped and found.presence.phase is Phase.IDLE:
            await self.sender.resume(found.person, run, by_person=True)
        return found.shown()


def run_of(caller: Caller, taker: Taker) -> str:
    return caller.own_run(taker.run) or taker.bot
