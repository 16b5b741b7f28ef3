"""The rules and Stops in memory, so that no decision waits for the database."""

import threading
from collections import defaultdict
from contextlib import suppress

from sayso.core.errors import Unavailable
from sayso.core.permits.rules import Place, Rule, Scope
from sayso.hub.bus import RULES_AND_STOPS
from sayso.hub.ledger import Ledger
from sayso.store import rules, stops


class RuleCache:
    """Reloads at each change: in the process that made it, before the change is acknowledged.

    The other processes of a team hub reload when the database signals the commit. While the
    database cannot be read, what was loaded last stays in force.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._rules: dict[tuple[str, Scope, str], list[Rule]] = {}  # By person and scope.
        self._stops: set[tuple[str, str]] = set()  # Person and run.
        self._is_stale = True
        self._loading = threading.Lock()  # So that an earlier read never replaces a later one.
        ledger.bus.subscribe(RULES_AND_STOPS, self._on_change)
        self._on_change()

    def rules_for(self, person: str, place: Place) -> list[Rule]:
        """The rules in force that reach a place, oldest first."""
        now, known = self._ledger.now(), self._rules
        reaching = (
            rule for scope in place.scopes.items() for rule in known.get((person, *scope), ())
        )
        in_force = (rule for rule in reaching if rule.expires_at is None or rule.expires_at > now)
        return sorted(in_force, key=lambda rule: rule.created_at)

    def is_stopped(self, person: str, run: str) -> bool:
        return (person, run) in self._stops

    def reload_if_stale(self) -> None:
        """A timed duty, which repeats a reload that failed. Raises Unavailable."""
        if self._is_stale:
            self._reload()

    def _on_change(self) -> None:
        with suppress(Unavailable):
            self._reload()

    def _reload(self) -> None:
        with self._loading:
            self._is_stale = True
            with self._ledger.read() as db:
                owned, stopped = rules.of_everyone(db, self._ledger.now()), stops.stopped_runs(db)
            by_scope = defaultdict(list)
            for rule, person in owned:
                by_scope[person, rule.scope, rule.within].append(rule)
            self._rules, self._stops, self._is_stale = dict(by_scope), stopped, False
