"""Reaching the person on their phone, and taking their replies."""

from dataclasses import dataclass

from sayso.hub.ledger import Ledger
from sayso.hub.requests import Requests
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile


@dataclass
class Channels:
    ledger: Ledger
    requests: Requests
    settings: SettingsFile
    paths: Paths

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        return
