"""Which rows a caller may see."""

from functools import lru_cache

import sqlalchemy as sa

from sayso.core.callers import Caller, Role
from sayso.core.values import digest_of
from sayso.store.schema.people import memberships

# Building a statement costs several times what running it does, so the busiest are kept.
built_once_per_caller = lru_cache(maxsize=1_024)


def visible_to(caller: Caller, table: sa.Table) -> sa.ColumnElement[bool]:
    people = caller.visible_people
    # Not IN, whose list SQLAlchemy writes into the statement anew each time that it is run.
    visible = sa.true() if people is None else sa.or_(*(table.c.person == each for each in people))
    return visible & (table.c.run == caller.run) if caller.run and "run" in table.c else visible


def answerable_by(caller: Caller, table: sa.Table) -> sa.ColumnElement[bool]:
    """For requests and runs: what is visible, and what belongs to a team that they maintain."""
    visible = visible_to(caller, table)
    return visible | maintained_by(caller, table) if may_maintain(caller) else visible


def maintained_by(caller: Caller, table: sa.Table) -> sa.ColumnElement[bool]:
    theirs = sa.select(memberships.c.team).filter_by(person=caller.person, is_maintainer=True)
    return table.c.team.in_(theirs)


def may_maintain(caller: Caller) -> bool:
    """A maintainer's bots do not share the right, and the local person has no need of it."""
    return caller.role is Role.APPROVER and not caller.is_local


def slot_of(person: str, bot: str, run: str | None, key: str | None) -> str | None:
    """What makes a retry find its first try. With no run, a key is the bot's own."""
    return key and digest_of([person, run, None if run else bot, key])
