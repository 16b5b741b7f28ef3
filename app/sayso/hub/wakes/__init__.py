"""Tasks and their wakes."""

from sayso.hub.ledger import Ledger
from sayso.hub.wakes.claims import Claims
from sayso.hub.wakes.delivery import Delivery
from sayso.hub.wakes.dispatch import Dispatcher
from sayso.hub.wakes.oversight import Oversight
from sayso.hub.wakes.rousing import Rouser
from sayso.hub.wakes.tasks import Tasks
from sayso.system.settings_file import SettingsFile


class Wakes:
    def __init__(self, ledger: Ledger, settings: SettingsFile, rouser: Rouser) -> None:
        self.tasks = Tasks(ledger)
        self.claims = Claims(ledger)
        self.oversight = Oversight(ledger)
        self.dispatcher = Dispatcher(ledger, settings)
        self._delivery = Delivery(ledger, self.dispatcher, rouser)

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        await self._delivery.run()
