"""Which rows a caller may see."""

from functools import lru_cache
from typing import Any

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


def each_owner(db: sa.Connection, caller: Caller, table: sa.Table) -> list[sa.ColumnElement[bool]]:
    """What the caller may see, in parts that share no row and that an index each gives in order."""
    has_teams, people = "team" in table.c, caller.visible_people
    if people is None or caller.run or db.dialect.name != "postgresql":
        return [answerable_by(caller, table) if has_teams else visible_to(caller, table)]
    parts = [table.c.person == person for person in people]
    if has_teams and may_maintain(caller):
        of_others = table.c.person.not_in(people)
        parts += [(table.c.team == team) & of_others for team in db.scalars(_teams_of(caller))]
    return parts


def maintained_by(caller: Caller, table: sa.Table) -> sa.ColumnElement[bool]:
    return table.c.team.in_(_teams_of(caller))


def _teams_of(caller: Caller) -> sa.Select[Any]:
    return sa.select(memberships.c.team).filter_by(person=caller.person, is_maintainer=True)


def may_maintain(caller: Caller) -> bool:
    """A maintainer's bots do not share the right, and the local person has no need of it."""
    return caller.role is Role.APPROVER and not caller.is_local


def slot_of(person: str, bot: str, run: str | None, key: str | None) -> str | None:
    """What makes a retry find its first try. With no run, a key is the bot's own."""
    return key and digest_of([person, run, None if run else bot, key])
