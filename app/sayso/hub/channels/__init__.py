"""Reaching the person on their phone, and taking their replies."""

from sayso.hub.ledger import Ledger
from sayso.hub.pauses import Pauses
from sayso.hub.replies import Replies
from sayso.hub.requests import Requests
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile


class Channels:
    def __init__(
        self, ledger: Ledger, life: Requests, settings: SettingsFile, paths: Paths
    ) -> None:
        self.replies = Replies(ledger, life)
        self.pauses = Pauses(ledger)

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        return
