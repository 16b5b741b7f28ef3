"""Every live run, and what it is doing."""

from dataclasses import dataclass
from datetime import datetime

from sayso.agents.events import Happening
from sayso.hub.chores import Chores
from sayso.hub.ledger import Ledger
from sayso.hub.scene import Scene
from sayso.hub.turns import Turns


@dataclass
class Roster:
    ledger: Ledger
    chores: Chores
    turns: Turns

    def heard(self, scene: Scene, what: Happening) -> None:
        """Called for every hook event, on the event loop, so it only queues work."""
        return

    def tend(self) -> datetime | None:
        """Do what is due, and return when to do so again."""
        return None
