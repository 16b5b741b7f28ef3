"""Taking a run's messages. Each is given out once, in order, and none while it is stopped."""

from itertools import accumulate

from sayso.core.bots.messages import MAX_MESSAGE_CHARS, Handling, Message
from sayso.core.bots.presence import Presence
from sayso.core.callers import Caller, Role
from sayso.core.events import EventKind
from sayso.hub.ledger import Change
from sayso.hub.runs import presences, status
from sayso.store import messages, roster

# Claude Code cuts what a hook adds at 10,000 characters.
_MAX_HINT_CHARS = 2 * MAX_MESSAGE_CHARS


def take_hints(change: Change, person: str, run: str) -> list[Message]:
    hints = [each for each in _due(change, person, run, None) if each.handling is Handling.STEER]
    sizes = accumulate(len(each.for_model) for each in hints)
    fitting = sum(size <= _MAX_HINT_CHARS for size in sizes)
    return _deliver(change, person, run, hints[: max(fitting, 1)])


def take_turn(change: Change, person: str, run: str, bot: str) -> Message | None:
    """Take the one message that begins the next turn. With none, the run rests.

    A hint that came too late for a step goes first, since it is about the work just done.
    """
    due = sorted(_due(change, person, run, bot), key=lambda each: each.handling != Handling.STEER)
    message = next(iter(_deliver(change, person, run, due[:1])), None)

    def edit(presence: Presence) -> Presence:
        if message is None:
            return presence.rest(change.now).but(sequels=0)
        task = None if message.handling is Handling.STEER else message.text
        return presence.begin(task, change.now).but(sequels=presence.sequels + presence.has_hooks)

    presences.amend(change, person, run, bot, edit)
    return message


def put_back(change: Change, person: str, message: Message, before: Presence) -> None:
    """It was taken for a run that turned out to be out of reach."""
    messages.set_delivered(change.db, [message], before.run, None)
    change.announce(EventKind.MESSAGE_CHANGED, before.run, person)
    as_it_was = {name: getattr(before, name) for name in ("phase", "since", "task", "sequels")}
    presences.amend(change, person, before.run, before.bot, lambda now: now.but(**as_it_was))


def _due(change: Change, person: str, run: str, bot: str | None) -> list[Message]:
    def is_with_another(message: Message) -> bool:
        if message.run is None or message.run == run:
            return False
        other = status.find(change.db, Caller(person, Role.AGENT), message.run, change.now)
        return other is not None and other.is_busy

    if roster.is_stopped(change.db, person, run):
        return []
    waiting = messages.waiting(change.db, person, run, bot)
    return [message for message in waiting if not is_with_another(message)]


def _deliver(change: Change, person: str, run: str, taken: list[Message]) -> list[Message]:
    for message in taken:
        change.record(EventKind.MESSAGE_CHANGED, run, person, message.bot, delivered=message.id)
    return messages.set_delivered(change.db, taken, run, change.now) if taken else []
