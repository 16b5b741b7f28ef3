"""The inbox window."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QTabWidget

from sayso.desktop.alerts.pause import Pause
from sayso.desktop.bots.page import RosterPage
from sayso.desktop.inbox.history_page import HistoryPage
from sayso.desktop.inbox.rules_page import RulesPage
from sayso.desktop.inbox.waiting_page import WaitingPage
from sayso.desktop.inbox.wakes_page import WakesPage
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Memory, Preferences
from sayso.desktop.tray import Commands, add_common_actions, empty
from sayso.desktop.widgets import Banner, Label, column, emphasised, holding, row, symbol_button
from sayso.desktop.windows import Window


class InboxWindow(Window):
    def __init__(
        self,
        link: HubLink,
        pause: Pause,
        preferences: Preferences,
        memory: Memory,
        commands: Commands,
    ) -> None:
        super().__init__(memory, "inbox", QSize(960, 640))
        self.setMinimumSize(680, 440)
        self._link = link
        self._pause = pause
        self._preferences = preferences
        self._commands = commands
        self._outage: str | None = None

        self.waiting = WaitingPage(link)
        self.bots = RosterPage(link, preferences)
        self.wakes = WakesPage(link, preferences)
        self.rules = RulesPage(link)
        self.history = HistoryPage(link)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.waiting, "Waiting")
        self.tabs.addTab(self.bots, "Bots")
        self.tabs.addTab(self.wakes, "Wakes")
        self.tabs.addTab(self.rules, "Rules")
        self.tabs.addTab(self.history, "History")
        for index in range(self.tabs.count()):
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, partial(self._turn_to, index))
        QShortcut(QKeySequence("Ctrl+,"), self, commands.show_settings)
        QShortcut(QKeySequence("Ctrl+Q"), self, commands.quit)

        # With no tray, this menu is the only way to pause or quit.
        self._menu = QMenu(self)
        self._gear = symbol_button("⚙", "Menu")
        self._gear.setFont(emphasised(self.font(), 1.4))
        self._gear.clicked.connect(self._show_menu)
        self._paused = Label(tone="muted")
        self.tabs.setCornerWidget(holding(row(self._paused, self._gear)), Qt.Corner.TopRightCorner)
        self.banner = Banner()
        self.setLayout(layout := column(self.tabs, self.banner, spacing=0))
        layout.setContentsMargins(0, 6, 0, 0)

        for changed in (link.changed, pause.changed, preferences.changed):
            changed.connect(self._refresh)
        self._refresh()

    def go_to(self, item_id: str | None) -> None:
        """Turn to an item, wherever it is by now; or to what waits."""
        if item_id is None or item_id in self._link.waiting:
            self._turn_to(0)
            if item_id:
                self.waiting.open_item(item_id)
        else:
            self._turn_to(self.tabs.indexOf(self.history))
            self.history.open_item(item_id)

    def explain_outage(self, why: str) -> None:
        self._outage = why
        self._refresh()

    def _turn_to(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.tabs.currentWidget().setFocus()

    def _refresh(self) -> None:
        count = len(self._link.waiting)
        self.tabs.setTabText(0, f"Waiting {count}" if count else "Waiting")
        self.setWindowTitle(f"Sayso ({count})" if count else "Sayso")
        self._paused.say(self._pause.description)
        if self._link.is_online:
            self._outage = None
        if trouble := self._outage or self._link.trouble:
            self.banner.say(f"Offline, and trying again: {trouble}", "danger")
        else:
            self.banner.say(self._preferences.problem)

    def _show_menu(self) -> None:
        empty(self._menu)
        add_common_actions(self._menu, self._pause, self._commands)
        self._menu.popup(self._gear.mapToGlobal(self._gear.rect().bottomLeft()))
