"""Queries on rooms, and on what was posted in them."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.bots.rooms import Post, Room
from sayso.core.callers import Caller
from sayso.store.schema.roster import posts, rooms
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert


def save(db: sa.Connection, person: str, room: Room) -> None:
    upsert(db, rooms, {"person": person, "name": room.name}, {"content": room.to_json()})


def remove(db: sa.Connection, person: str, name: str) -> None:
    db.execute(sa.delete(rooms).where(rooms.c.person == person, rooms.c.name == name))
    db.execute(sa.delete(posts).where(posts.c.person == person, posts.c.room == name))


def by_name(db: sa.Connection, caller: Caller) -> dict[str, tuple[Room, str]]:
    """Each with its person. Of two with one name, the caller's own counts."""
    rows = db.execute(sa.select(rooms).where(visible_to(caller, rooms))).all()
    own_last = sorted(rows, key=lambda row: (row.name.casefold(), row.person == caller.person))
    return {row.name: (Room.model_validate(row.content), row.person) for row in own_last}


def add_post(db: sa.Connection, person: str, post: Post, slot: str | None) -> None:
    columns = {"person": person, "room": post.room, "slot": slot, "created_at": post.created_at}
    content = post.model_dump(mode="json", exclude={"messages"})
    db.execute(sa.insert(posts), columns | {"content": content})


def find_post(db: sa.Connection, slot: str) -> Post | None:
    content = db.scalar(sa.select(posts.c.content).where(posts.c.slot == slot))
    return None if content is None else Post.model_validate(content)


def last_posts(db: sa.Connection, person: str, room: str, most: int) -> list[Post]:
    """Oldest first."""
    query = sa.select(posts.c.content).where(posts.c.person == person, posts.c.room == room)
    newest = db.scalars(query.order_by(posts.c.seq.desc()).limit(most)).all()
    return [Post.model_validate(content) for content in reversed(newest)]


def prune(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(posts).where(posts.c.created_at < before))
