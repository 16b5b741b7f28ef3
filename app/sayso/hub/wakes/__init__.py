"""Tasks and their wakes."""

from sayso.hub.ledger import Ledger
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.wakes.admin import WakeAdmin
from sayso.hub.wakes.claims import Claims
from sayso.hub.wakes.delivery import Delivery
from sayso.hub.wakes.dispatch import WakeDispatcher
from sayso.hub.wakes.tasks import Tasks
from sayso.system.settings_file import SettingsFile


class Wakes:
    def __init__(
        self, ledger: Ledger, settings: SettingsFile, resumer: ConversationResumer
    ) -> None:
        self.tasks = Tasks(ledger)
        self.claims = Claims(ledger)
        self.admin = WakeAdmin(ledger)
        self.dispatcher = WakeDispatcher(ledger, settings)
        self._delivery = Delivery(ledger, self.dispatcher, resumer)

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        await self._delivery.run()
