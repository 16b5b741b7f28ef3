"""The person's messages to running bots, and their Stop."""

from dataclasses import dataclass

from sayso.decider.decider import Decider
from sayso.hub.chores import Chores
from sayso.hub.ledger import Ledger
from sayso.hub.rousing import Rouser


@dataclass
class Messages:
    ledger: Ledger
    chores: Chores
    decider: Decider
    rouser: Rouser

    async def refusal(self, person: str, run: str) -> str | None:
        """What to tell a run that the person has stopped, in place of making its call."""
        return None

    async def hints(self, person: str, run: str) -> str | None:
        """Take the hints that wait for this run's next step."""
        return None

    async def sequel(self, person: str, run: str) -> str | None:
        """At a turn's end: take what keeps the agent going, if anything does."""
        return None
