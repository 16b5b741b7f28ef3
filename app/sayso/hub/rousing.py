"""Getting a coding agent's finished conversation going again."""

from dataclasses import dataclass

from sayso.hub.chores import Chores
from sayso.hub.ledger import Ledger
from sayso.hub.scene import HookLine, Scene
from sayso.system.settings_file import SettingsFile


@dataclass
class Rouser:
    ledger: Ledger
    chores: Chores
    settings: SettingsFile

    async def idle(self, scene: Scene, line: HookLine) -> str | None:
        """An open terminal waits here between turns, for words that begin the next one."""
        return None

    async def rouse(self, person: str, run: str, text: str) -> bool | None:
        """Begin a turn with `text`. False if the conversation is out of reach."""
        return None
