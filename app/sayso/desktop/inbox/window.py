"""The inbox window."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QMenu, QTabWidget

from sayso.desktop.alerts.pause import Pause
from sayso.desktop.bots.page import RosterPage
from sayso.desktop.hubs import Hubs
from sayso.desktop.inbox.history_page import HistoryPage
from sayso.desktop.inbox.rules_page import RulesPage
from sayso.desktop.inbox.waiting_page import WaitingPage
from sayso.desktop.inbox.wakes_page import WakesPage
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.tray import Commands, add_common_actions, empty
from sayso.desktop.widgets import (
    Banner,
    Label,
    column,
    emphasised,
    holding,
    named,
    row,
    symbol_button,
)
from sayso.desktop.windows import Window


class InboxWindow(Window):
    def __init__(
        self,
        hubs: Hubs,
        pause: Pause,
        preferences: Preferences,
        memory: TrayState,
        commands: Commands,
    ) -> None:
        super().__init__(memory, "inbox", QSize(960, 640))
        self.setMinimumSize(680, 440)
        self._hubs = hubs
        self._pause = pause
        self._preferences = preferences
        self._commands = commands
        self._outage: str | None = None

        self.waiting = WaitingPage(hubs)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.waiting, "Waiting")
        self._add_pages_of(hubs.own)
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
        self.hub_choice = named("Whose hub to show", QComboBox())
        self.hub_choice.addItems(["This computer", "Team hub"])
        self.hub_choice.currentIndexChanged.connect(self._on_hub_chosen)
        corner = row(self._paused, self.hub_choice, self._gear)
        self.tabs.setCornerWidget(holding(corner), Qt.Corner.TopRightCorner)
        self.banner = Banner()
        self.setLayout(layout := column(self.tabs, self.banner, spacing=0))
        layout.setContentsMargins(0, 6, 0, 0)

        hubs.left.connect(lambda: self.hub_choice.setCurrentIndex(0))
        for changed in (hubs.changed, pause.changed, preferences.changed, self.tabs.currentChanged):
            changed.connect(self._refresh)
        self._refresh()

    def go_to(self, key: str | None) -> None:
        """Turn to an item, wherever it is by now; or to what waits."""
        if key is None or key in self._hubs.waiting:
            self._turn_to(0)
            if key:
                self.waiting.open_item(key)
        else:
            link, item_id = self._hubs.locate(key)
            self.hub_choice.setCurrentIndex(self._hubs.links.index(link))
            self._turn_to(self.tabs.indexOf(self.history))
            self.history.open_item(item_id)

    def explain_outage(self, why: str) -> None:
        self._outage = why
        self._refresh()

    def _add_pages_of(self, link: HubLink) -> None:
        """Waiting is for all hubs, and these are for one."""
        self.bots = RosterPage(link, self._preferences)
        self.bots.item_wanted.connect(self.go_to)
        self.wakes = WakesPage(link)
        self.rules = RulesPage(link)
        self.history = HistoryPage(link)
        self.tabs.addTab(self.bots, "Bots")
        self.tabs.addTab(self.wakes, "Wakes")
        self.tabs.addTab(self.rules, "Rules")
        self.tabs.addTab(self.history, "History")

    def _on_hub_chosen(self, index: int) -> None:
        current = self.tabs.currentIndex()
        self.tabs.setCurrentIndex(0)
        while page := self.tabs.widget(1):
            self.tabs.removeTab(1)
            page.deleteLater()
        self._add_pages_of(self._hubs.links[index])
        self.tabs.setCurrentIndex(current)

    def _turn_to(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.tabs.currentWidget().setFocus()

    def _refresh(self) -> None:
        count, own, team = self._hubs.count, self._hubs.own, self._hubs.team
        self.hub_choice.setVisible(team is not None and self.tabs.currentIndex() > 0)
        self.tabs.setTabText(0, f"Waiting {count}" if count else "Waiting")
        self.setWindowTitle(f"Sayso ({count})" if count else "Sayso")
        self._paused.say(self._pause.description)
        if own.is_online:
            self._outage = None
        if trouble := self._outage or own.trouble:
            self.banner.say(f"Offline, and trying again: {trouble}", "danger")
        elif team and team.trouble:
            self.banner.say(f"The team hub is offline, and Sayso keeps trying: {team.trouble}")
        else:
            self.banner.say(self._preferences.problem)

    def _show_menu(self) -> None:
        empty(self._menu)
        add_common_actions(self._menu, self._pause, self._commands)
        self._menu.popup(self._gear.mapToGlobal(self._gear.rect().bottomLeft()))
