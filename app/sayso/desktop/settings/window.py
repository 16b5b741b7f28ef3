"""The settings window. Every change is saved at once."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.hubs import Hubs
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.settings.bots_page import BotsPage
from sayso.desktop.settings.general_page import GeneralPage
from sayso.desktop.settings.hub_page import HubPage
from sayso.desktop.settings.model_page import ModelPage
from sayso.desktop.settings.notes_page import NotesPage
from sayso.desktop.settings.phone_page import PhonePage
from sayso.desktop.widgets import Banner, column
from sayso.desktop.windows import Window


class SettingsWindow(Window):
    def __init__(
        self, hubs: Hubs, native: NativeAlerts, preferences: Preferences, memory: TrayState
    ) -> None:
        super().__init__(memory, "settings", QSize(680, 620))
        self.setWindowTitle("Sayso Settings")
        self._preferences = preferences
        link = hubs.own
        self.general = GeneralPage(native, preferences)
        self.bots = BotsPage(link, preferences)
        self.model = ModelPage(link, preferences)
        self.phone = PhonePage(link, preferences)
        self.notes = NotesPage(link, preferences)
        self.hub = HubPage(hubs, preferences)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.general, "General")
        self.tabs.addTab(self.bots, "Bots")
        self.tabs.addTab(self.model, "Decision model")
        self.tabs.addTab(self.phone, "Phone")
        self.tabs.addTab(self.notes, "Notes and skills")
        self.tabs.addTab(self.hub, "Team hub")
        self.banner = Banner()
        self.setLayout(layout := column(self.tabs, self.banner, spacing=0))
        layout.setContentsMargins(0, 6, 0, 0)
        preferences.changed.connect(self._show_problem)
        preferences.refused.connect(self._on_refused)
        self._show_problem()

    def go_to(self, page: str | None) -> None:
        names = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        if page in names:
            self.tabs.setCurrentIndex(names.index(page))

    def showEvent(self, event: QShowEvent) -> None:
        self.general.check_notifications()

    def changeEvent(self, event: QEvent) -> None:
        # The person may be coming back from the system's own settings.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.general.check_notifications()
        super().changeEvent(event)

    def _show_problem(self) -> None:
        problem = self._preferences.problem
        self.banner.say(problem and f"The last good settings stay in force. {problem}")

    def _on_refused(self, why: str) -> None:
        self.banner.say(f"Not saved: {why}", "danger")
