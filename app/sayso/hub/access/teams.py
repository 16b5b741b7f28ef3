"""Keeping teams, and settling which team a run or a request belongs to."""

import sqlalchemy as sa

from sayso.core.callers import LOCAL_PERSON, RESERVED_PREFIX
from sayso.core.errors import Forbidden, InvalidInput, NotFound
from sayso.core.events import EventKind
from sayso.core.requests import Ask
from sayso.core.teams import Membership
from sayso.hub.ledger import Change, Ledger
from sayso.store import runs, teams


class Teams:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def put(self, member: Membership) -> None:
        """Add the person to the team, or change whether they maintain it."""
        if member.person.startswith(RESERVED_PREFIX):
            raise InvalidInput(f"names that begin with {RESERVED_PREFIX!r} are reserved")
        with self._ledger.change() as change:
            teams.save(change.db, member)
            _record(change, member, "maintainer" if member.is_maintainer else "member")

    def remove(self, member: Membership) -> None:
        with self._ledger.change() as change:
            if not teams.remove(change.db, member.team, member.person):
                raise NotFound(f"{member.person} is not in team {member.team}")
            _record(change, member, "removed")

    def listed(self) -> list[Membership]:
        with self._ledger.read() as db:
            return teams.listed(db)


def require_member(db: sa.Connection, person: str, team: str) -> None:
    """A stranger is not told whether the team exists."""
    if person == LOCAL_PERSON:
        raise Forbidden("the local token is in no team; use one from `sayso token create`")
    if not teams.listed(db, person=person, team=team):
        raise Forbidden(f"{person} is in no team called {team!r}; `sayso team add` adds a member")


def with_team(db: sa.Connection, person: str, run_id: str | None, ask: Ask) -> Ask:
    """A request is its run's team's. Failing that, it may name one that its person is in."""
    run = runs.of_person(db, person, run_id) if run_id and person != LOCAL_PERSON else None
    if run and run.team:
        if ask.team not in (None, run.team):
            raise Forbidden(f"run {run.id} belongs to team {run.team}")
        return ask.model_copy(update={"team": run.team})
    if ask.team:
        require_member(db, person, ask.team)
    elif ask.to_team:
        raise InvalidInput("to_team: name a team, for the request or for its run")
    return ask


def _record(change: Change, member: Membership, role: str) -> None:
    person, detail = member.person, {"team": member.team, "standing": role}
    change.record(EventKind.TEAMS_CHANGED, person, person, LOCAL_PERSON, **detail)
