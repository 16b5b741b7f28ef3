"""Summing up the last two weeks."""

from collections import Counter
from datetime import datetime, time, timedelta, tzinfo

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.errors import InvalidInput
from sayso.core.insight import DAYS, Day, Habit, Insight
from sayso.core.permits import prefixes, remembering, rulings
from sayso.core.permits.bounds import Bounds
from sayso.core.permits.rules import SHELL, Effect, Permission, Place, Terms, Tier, command_of
from sayso.hub.ledger import Ledger
from sayso.store import insight, rules

_MAX_HABITS = 6


def look_back(ledger: Ledger, caller: Caller, zone: tzinfo) -> Insight:
    now = ledger.now()
    since = datetime.combine(now.astimezone(zone).date() - timedelta(DAYS - 1), time(), zone)
    with ledger.read() as db:
        return Insight(days=_days(db, caller, since, now), habits=_habits(db, caller, since, now))


def _days(db: sa.Connection, caller: Caller, since: datetime, now: datetime) -> tuple[Day, ...]:
    ruled = Counter(at.astimezone(since.tzinfo).date() for at in insight.ruled(db, caller, since))

    def day_from(start: datetime) -> Day:
        day, end = start.date(), start + timedelta(1)
        asked, waited = insight.waits(db, caller, start, end, now)
        loud, quiet = insight.told(db, caller, start, end)
        return Day(day=day, waited=waited, interruptions=asked + loud, spared=ruled[day] + quiet)

    return tuple(day_from(since + timedelta(offset)) for offset in range(DAYS))


def _habits(db: sa.Connection, caller: Caller, since: datetime, now: datetime) -> tuple[Habit, ...]:
    """Those that were asked more than once, and that no rule settles yet."""
    asked, denied = Counter[tuple[str, Terms]](), Counter[tuple[str, Terms]]()
    for row in insight.approvals(db, caller, since):
        place = Place(row.bot, project=row.project)
        reaching = rules.reaching(db, row.person, place, now)
        permission = Permission(key=row.rule_key, tier=Tier.LOW)
        grants = rulings.allowing(reaching, permission, Bounds(row.project or ""))
        if grants or rulings.denying(reaching, row.rule_key):
            continue
        if terms := _rule_for(row.rule_key, place):
            asked[row.person, terms] += row.asked
            denied[row.person, terms] += row.denied
    return tuple(
        Habit(terms=terms, person=person, asked=count, allowed=count - denied[person, terms])
        for (person, terms), count in asked.most_common(_MAX_HABITS)
        if count > 1
    )


def _rule_for(key: str, place: Place) -> Terms | None:
    prefix = prefixes.suggest(command_of(key) or "", Bounds(place.project or ""))
    is_prefix = prefix is not None and len(prefixes.read_prefixes(prefix)) == 1
    terms = Terms(
        effect=Effect.ALLOW,
        key=f"{SHELL}{prefix}" if is_prefix else key,
        is_prefix=is_prefix,
        scope=place.usual_scope,
        within=place.scopes[place.usual_scope],
    )
    try:
        return remembering.checked(terms)
    except InvalidInput:
        return None
