"""Queries on rules."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.ids import short_ids
from sayso.core.permits.rules import Place, Rule, RuleUse, Scope, Terms
from sayso.store.schema.journal import audit
from sayso.store.schema.rules import rules
from sayso.store.scope import visible_to

USED = "rule.used"

_ID_LENGTH = 5  # Longer than a request's usually is, so that neither is taken for the other.
_IN_FORCE = rules.c.revoked_at.is_(None) & (
    rules.c.expires_at.is_(None) | (rules.c.expires_at > sa.bindparam("now"))
)
_REACHING = (
    sa.select(rules)
    .where(
        rules.c.person == sa.bindparam("person"),
        _IN_FORCE,
        sa.or_(*((rules.c.scope == s) & (rules.c.within == sa.bindparam(s.value)) for s in Scope)),
    )
    .order_by(rules.c.created_at)
)


class Owned(NamedTuple):
    rule: Rule
    person: str


def free_id(db: sa.Connection) -> str:
    taken = sa.select(rules.c.id).where(rules.c.id == sa.bindparam("id"))
    return next(new for new in short_ids(_ID_LENGTH) if db.scalar(taken, {"id": new}) is None)


def add(db: sa.Connection, rule: Rule, person: str) -> None:
    db.execute(sa.insert(rules), {**dict(rule), "person": person})


def update(db: sa.Connection, rule_id: str, **columns: object) -> None:
    db.execute(sa.update(rules).where(rules.c.id == rule_id).values(**columns))


def count_use(db: sa.Connection, rule_id: str, now: datetime) -> None:
    update(db, rule_id, uses=rules.c.uses + 1, used_at=now)


def reaching(db: sa.Connection, person: str, place: Place, now: datetime) -> list[Rule]:
    names = {scope.value: place.scopes.get(scope) for scope in Scope}
    rows = db.execute(_REACHING, {"person": person, "now": now, **names})
    return [Rule.model_validate(dict(row)) for row in rows.mappings()]


def of_everyone(db: sa.Connection, now: datetime) -> list[Owned]:
    """All that are in force."""
    rows = db.execute(sa.select(rules).where(_IN_FORCE), {"now": now}).mappings()
    return [Owned(Rule.model_validate(dict(row)), row["person"]) for row in rows]


def in_force(db: sa.Connection, caller: Caller, now: datetime) -> list[Rule]:
    """Newest first."""
    query = sa.select(rules).where(visible_to(caller, rules), _IN_FORCE)
    rows = db.execute(query.order_by(rules.c.created_at.desc(), rules.c.id), {"now": now})
    return [Rule.model_validate(dict(row)) for row in rows.mappings()]


def saying(db: sa.Connection, person: str, terms: Terms, now: datetime) -> Rule | None:
    """The rule in force with the same terms."""
    same = (rules.c[name] == getattr(terms, name) for name in Terms.model_fields)
    query = sa.select(rules).where(rules.c.person == person, _IN_FORCE, *same)
    row = db.execute(query, {"now": now}).mappings().first()
    return Rule.model_validate(dict(row)) if row else None


def find(db: sa.Connection, caller: Caller, rule_id: str) -> Owned | None:
    query = sa.select(rules).where(rules.c.id == rule_id, visible_to(caller, rules))
    row = db.execute(query).mappings().first()
    return Owned(Rule.model_validate(dict(row)), row["person"]) if row else None


def uses(db: sa.Connection, rule_id: str, limit: int) -> list[RuleUse]:
    """Newest first."""
    query = sa.select(audit).where(audit.c.subject == rule_id, audit.c.action == USED)
    rows = db.execute(query.order_by(audit.c.id.desc()).limit(limit))
    return [RuleUse(at=row.at, bot=row.detail["bot"], key=row.detail["key"]) for row in rows]
