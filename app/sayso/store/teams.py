"""Queries on who is in which team."""

import sqlalchemy as sa

from sayso.core.teams import Membership
from sayso.store.schema.people import memberships
from sayso.store.upsert import upsert


def save(db: sa.Connection, member: Membership) -> None:
    key = {"person": member.person, "team": member.team}
    upsert(db, memberships, key, {"is_maintainer": member.is_maintainer})


def remove(db: sa.Connection, team: str, person: str) -> bool:
    return bool(db.execute(sa.delete(memberships).filter_by(team=team, person=person)).rowcount)


def listed(db: sa.Connection, **matching: str) -> list[Membership]:
    query = sa.select(memberships).filter_by(**matching).order_by(*memberships.c["team", "person"])
    return [Membership.model_validate(dict(row)) for row in db.execute(query).mappings()]
