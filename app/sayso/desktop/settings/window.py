"""The settings window. Every change is saved at once."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QStackedWidget

from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.hubs import Hubs
from sayso.desktop.panels import Sidebar
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.settings.agents_page import AgentsPage
from sayso.desktop.settings.bots_page import BotsPage
from sayso.desktop.settings.general_page import GeneralPage
from sayso.desktop.settings.guarding_page import GuardingPage
from sayso.desktop.settings.hub_page import HubPage
from sayso.desktop.settings.model_page import ModelPage
from sayso.desktop.settings.notes_page import NotesPage
from sayso.desktop.settings.page import order_tabs
from sayso.desktop.settings.phone_page import PhonePage
from sayso.desktop.shortcut import GlobalShortcut
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Banner, column, holding, row
from sayso.desktop.windows import Window


class SettingsWindow(Window):
    def __init__(
        self,
        hubs: Hubs,
        native: NativeAlerts,
        shortcut: GlobalShortcut,
        preferences: Preferences,
        memory: TrayState,
    ) -> None:
        super().__init__(memory, "preferences", QSize(900, 680))
        self.setWindowTitle("Sayso Settings")
        self.setMinimumSize(780, 420)
        self._preferences = preferences
        link = hubs.own
        self.general = GeneralPage(native, shortcut, preferences)
        self.agents = AgentsPage(link, preferences)
        self.guarding = GuardingPage(preferences)
        self.model = ModelPage(link, preferences)
        self.bots = BotsPage(link, preferences)
        self.phone = PhonePage(link, preferences)
        self.notes = NotesPage(link, preferences)
        self.hub = HubPage(hubs, preferences)
        self.pages = [
            *(self.general, self.agents, self.guarding, self.model),
            *(self.bots, self.phone, self.notes, self.hub),
        ]
        self._stack = QStackedWidget()
        for page in self.pages:
            self._stack.addWidget(page)
        self.sidebar = Sidebar("Pages", [page.title for page in self.pages])
        self.sidebar.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.banner = Banner()
        self._footer = holding(column(self.banner, margin=PAGE_MARGIN // 2))
        self.setLayout(row(self.sidebar, column(self._stack, self._footer, spacing=0), spacing=0))
        self.sidebar.setFocus()
        preferences.changed.connect(self._show_problem)
        preferences.refused.connect(self._on_refused)
        self._show_problem()

    def go_to(self, title: str | None) -> None:
        """Turn to the page with this title. With none, stay on the present one."""
        if title:
            self.sidebar.setCurrentRow([page.title for page in self.pages].index(title))

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        order_tabs(self.sidebar, self.pages[self.sidebar.currentRow()])
        return super().focusNextPrevChild(is_forward)

    def changeEvent(self, event: QEvent) -> None:
        # The person may be coming back from the system's own settings.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.general.check_notifications()
        super().changeEvent(event)

    def _show_problem(self) -> None:
        problem = self._preferences.problem
        self.banner.say(problem and f"The last good settings stay in force. {problem}")
        self._footer.setVisible(bool(problem))

    def _on_refused(self, why: str) -> None:
        self.banner.say(f"Not saved: {why}", "danger")
        self._footer.show()
