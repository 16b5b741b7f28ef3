"""Tasks and their wakes."""

from dataclasses import dataclass

from sayso.hub.chores import Chores
from sayso.hub.ledger import Ledger
from sayso.hub.rousing import Rouser
from sayso.system.settings_file import SettingsFile


@dataclass
class Wakes:
    ledger: Ledger
    chores: Chores
    settings: SettingsFile
    rouser: Rouser

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        return
