"""What goes in front of a turn."""

from dataclasses import dataclass

from sayso.decider.decider import Decider
from sayso.hub.ledger import Ledger
from sayso.hub.scene import Scene
from sayso.system.settings_file import SettingsFile


@dataclass
class Briefing:
    ledger: Ledger
    decider: Decider
    settings: SettingsFile

    async def for_prompt(self, scene: Scene, prompt: str) -> str | None:
        """Recalled notes and picked skills, for a coding agent's prompt hook."""
        return None
