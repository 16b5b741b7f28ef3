"""Rooms: setting them up, and finding whom a message in one is for."""

import asyncio
from dataclasses import dataclass

from sayso.core.bots.messages import Outgoing
from sayso.core.bots.rooms import Post, Posting, Room, Routing
from sayso.core.callers import Caller
from sayso.core.errors import NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.text import one_line
from sayso.core.values import digest_of
from sayso.decider.decider import Decider
from sayso.decider.jobs import ROOM_ROUTING
from sayso.decider.jobs.conversation import MAX_RECENT_MESSAGES
from sayso.decider.wire import EVERYONE
from sayso.hub.ledger import Ledger
from sayso.hub.messages.sending import Sender, sender_of
from sayso.store import rooms
from sayso.store.scope import slot_of

_MAX_SHOWN_ITEMS = 50


@dataclass(frozen=True)
class Rooms:
    ledger: Ledger
    decider: Decider
    sender: Sender

    def all(self, caller: Caller) -> list[Room]:
        with self.ledger.read() as db:
            return [room for room, _ in rooms.by_name(db, caller).values()]

    def save(self, caller: Caller, room: Room) -> Room:
        with self.ledger.change() as change:
            _, person = rooms.by_name(change.db, caller).get(room.name, (room, caller.person))
            rooms.save(change.db, person, room)
            change.record(EventKind.ROOMS_CHANGED, room.name, person, caller.shown_name)
        return room

    def remove(self, caller: Caller, name: str) -> None:
        _, person = self._find(caller, name)
        with self.ledger.change() as change:
            rooms.remove(change.db, person, name)
            change.record(EventKind.ROOMS_CHANGED, name, person, caller.shown_name, removed=True)

    def posts(self, caller: Caller, name: str) -> list[Post]:
        return self._last_posts(self._find(caller, name)[1], name, _MAX_SHOWN_ITEMS)

    async def post(self, caller: Caller, posting: Posting) -> Post:
        room, person = await asyncio.to_thread(self._find, caller, posting.room)
        from_bot, key = sender_of(caller, posting.bot), posting.key or long_id()
        routing = await self._route(room, person, posting, from_bot)
        post = Post(
            **dict(routing),
            id=long_id(),
            room=room.name,
            text=posting.text,
            from_bot=from_bot,
            created_at=self.ledger.now(),
        )
        slot = slot_of(caller.person, from_bot or "", None, key)
        post = await asyncio.to_thread(self._store, caller, person, post, slot)
        # Each has a key of its own, so that a retry reaches those whom the first try did not.
        copies = (
            Outgoing(to=bot, text=post.text, bot=posting.bot, key=digest_of([key, bot]))
            for bot in post.picked
        )
        sent = await asyncio.gather(*(self.sender.send(caller, each, room.name) for each in copies))
        return post.model_copy(update={"messages": tuple(sent)})

    async def _route(
        self, room: Room, person: str, posting: Posting, sender: str | None
    ) -> Routing:
        if posting.is_reply:
            return Routing(by="reply")
        others = {bot: role for bot, role in room.roles.items() if bot != sender}
        if mentioned := [bot for bot in room.mentioned_in(posting.text) if bot in others]:
            return Routing(picked=tuple(mentioned), by="mention")
        lead = (room.lead,) if room.lead in others else ()
        if lead and len(others) == 1:
            return Routing(picked=lead, by="lead", reason="there is no other bot")
        earlier = await asyncio.to_thread(self._last_posts, person, room.name, MAX_RECENT_MESSAGES)
        recent = [
            {"role": each.from_bot if each.from_bot in room.roles else "user", "text": each.text}
            for each in earlier
        ]
        state = {"message": posting.text, "recent_messages": recent or None}
        verdict = await self.decider.decide(ROOM_ROUTING, ROOM_ROUTING.case(state, others))
        if verdict.probabilities is None:
            return Routing(picked=lead, by="lead", reason=verdict.reason)
        probability = ROOM_ROUTING.probability(verdict.probabilities)
        if verdict.result is None:
            reason = f"no pick was over {probability:.0%} sure"
            return Routing(picked=lead, by="lead", probability=probability, reason=reason)
        picked = tuple(others) if verdict.result == EVERYONE else (verdict.result,)
        return Routing(picked=picked, by="model", probability=probability)

    def _find(self, caller: Caller, room: Room | str) -> tuple[Room, str]:
        if isinstance(room, Room):
            return room, caller.person
        with self.ledger.read() as db:
            if found := rooms.by_name(db, caller).get(room):
                return found
        raise NotFound(f"there is no room named {one_line(room)}")

    def _last_posts(self, person: str, room: str, most: int) -> list[Post]:
        with self.ledger.read() as db:
            return rooms.last_posts(db, person, room, most)

    def _store(self, caller: Caller, person: str, post: Post, slot: str | None) -> Post:
        with self.ledger.change() as change:
            if slot and (first := rooms.find_post(change.db, slot)):
                return first
            rooms.add_post(change.db, person, post, slot)
            actor = post.from_bot or caller.shown_name
            change.record(EventKind.ROOMS_CHANGED, post.room, person, actor, picked=post.picked)
        return post
