"""Which rows a caller may see."""

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.values import digest_of


def visible_to(caller: Caller, table: sa.Table) -> sa.ColumnElement[bool]:
    people = caller.visible_people
    visible = sa.true() if people is None else table.c.person.in_(people)
    return visible & (table.c.run == caller.run) if caller.run and "run" in table.c else visible


def slot_of(person: str, bot: str, run: str | None, key: str | None) -> str | None:
    """What makes a retry find its first try. With no run, a key is the bot's own."""
    return key and digest_of([person, run, None if run else bot, key])
