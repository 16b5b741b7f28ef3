"""The main window."""

from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from sayso.core.text import plural
from sayso.desktop.activity.absence import Absence
from sayso.desktop.activity.page import ActivityPage
from sayso.desktop.alerts.guard_warning import why_not_guarding
from sayso.desktop.alerts.pause import Pause
from sayso.desktop.hubs import Hubs
from sayso.desktop.inbox.held_keys import HeldKeyFilter
from sayso.desktop.inbox.page import InboxPage
from sayso.desktop.inbox.top_bar import TopBar
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.rules.page import RulesPage
from sayso.desktop.tray import Commands, add_common_actions, empty
from sayso.desktop.wakes.page import WakesPage
from sayso.desktop.widgets import Banner, Tone, column
from sayso.desktop.windows import Window

_PAGES = ("Inbox", "Activity", "Rules", "Scheduled")


class InboxWindow(Window):
    def __init__(
        self,
        hubs: Hubs,
        pause: Pause,
        preferences: Preferences,
        memory: TrayState,
        commands: Commands,
    ) -> None:
        super().__init__(memory, "inbox", QSize(1000, 660))
        self.setMinimumSize(760, 460)
        self._hubs = hubs
        self._pause = pause
        self._preferences = preferences
        self._commands = commands
        self._outage: str | None = None
        self._absence = Absence(memory, self)
        HeldKeyFilter(self)

        self.bar, self.banner, self.pages = TopBar(), Banner(radius=0), QStackedWidget()
        self.queue = InboxPage(hubs, preferences)
        self.queue.confirmed.connect(self.bar.confirm)
        self.key_lock.changed.connect(self.bar.show_key_lock)
        self.pages.addWidget(self.queue)
        self._add_pages_of(hubs.own)
        self.setLayout(column(self.bar, self.pages, self.banner, spacing=0))
        for index, name in enumerate(_PAGES):
            self.bar.tabs.addTab(name)
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, partial(self._turn_to_page, index))
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)
        QShortcut(QKeySequence("Ctrl+,"), self, commands.show_settings)
        QShortcut(QKeySequence("Ctrl+Q"), self, commands.quit)

        self._menu = QMenu(self)  # With no tray, it is the only way to pause or quit.
        self.bar.menu_button.clicked.connect(self._show_menu)
        self.bar.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        self.bar.hub_choice.currentIndexChanged.connect(self._on_hub_chosen)
        hubs.left.connect(lambda: self.bar.hub_choice.setCurrentIndex(0))
        # A burst of changes redraws once.
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._refresh)
        for changed in (hubs.changed, hubs.runs_changed, pause.changed, preferences.changed):
            changed.connect(self._redraw.start)
        self.bar.tabs.currentChanged.connect(self._refresh)
        self._refresh()

    def go_to(self, key: str | None) -> None:
        """Turn to an item, wherever it is by now; or to the gravest that needs the person."""
        if key is None or key.startswith("run\0") or self.queue.has(key):
            self.turn_to(self.queue)
            self.queue.open_item(key)
        else:
            link, item_id = self._hubs.locate(key)
            self.bar.hub_choice.setCurrentIndex(self._hubs.links.index(link))
            self.turn_to(self.activity)
            self.activity.open_item(item_id)

    def turn_to(self, page: QWidget) -> None:
        self._turn_to_page(self.pages.indexOf(page))

    def explain_outage(self, why: str) -> None:
        self._outage = why
        self._refresh()

    def _add_pages_of(self, link: HubLink) -> None:
        """The inbox is for all hubs, and these are for one."""
        self.activity = ActivityPage(link, self._hubs, self._absence)
        self.activity.item_wanted.connect(self.go_to)
        self.activity.confirmed.connect(self.bar.confirm)
        self.rules = RulesPage(link)
        self.wakes = WakesPage(link)
        for page in (self.activity, self.rules, self.wakes):
            self.pages.addWidget(page)

    def _on_hub_chosen(self, index: int) -> None:
        self.pages.setCurrentIndex(0)
        while page := self.pages.widget(1):
            self.pages.removeWidget(page)
            page.deleteLater()
        self._add_pages_of(self._hubs.links[index])
        self.pages.setCurrentIndex(self.bar.tabs.currentIndex())

    def _turn_to_page(self, index: int) -> None:
        self.bar.tabs.setCurrentIndex(index)
        if page := self.pages.currentWidget():
            page.setFocus()

    def _find(self) -> None:
        """The rules have a search of their own. Anything else is found in Activity."""
        page = self.rules if self.pages.currentWidget() is self.rules else self.activity
        self.turn_to(page)
        page.begin_search()

    def _refresh(self) -> None:
        count, own, team = self._hubs.count, self._hubs.own, self._hubs.team
        self.bar.hub_choice.setVisible(team is not None and self.bar.tabs.currentIndex() > 0)
        self.bar.tabs.setTabText(0, f"Inbox {count:,}" if count else "Inbox")
        self.setWindowTitle(f"Sayso ({count})" if count else "Sayso")
        self.bar.show_status(*self._status(), why_not_guarding(own))
        if own.is_online:
            self._outage = None
        if trouble := self._outage or own.trouble:
            self.banner.say(f"Offline, and trying again: {trouble}", "danger")
        elif team and team.trouble:
            self.banner.say(f"The team hub is offline, and Sayso keeps trying: {team.trouble}")
        else:
            self.banner.say(self._preferences.problem)

    def _status(self) -> tuple[str, Tone]:
        own = self._hubs.own
        if not own.is_online:
            return ("Offline", "danger") if own.trouble else ("Connecting", "muted")
        if why_not_guarding(own):
            return "Not guarding", "warning"
        if self._pause.is_paused:
            return self._pause.description, "muted"
        agents = sum(run.agent is not None for run in own.runs.by_id.values())
        return (f"Guarding {plural(agents, 'agent')}", "good") if agents else ("Ready", "muted")

    def _show_menu(self) -> None:
        empty(self._menu)
        for link in self._hubs.links:
            title = "New room on the team hub…" if link.name else "New room…"
            self._menu.addAction(title, partial(self._make_room, link))
        self._menu.addSeparator()
        add_common_actions(self._menu, self._pause, self._commands)
        button = self.bar.menu_button
        self._menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _make_room(self, link: HubLink) -> None:
        self.turn_to(self.queue)
        self.queue.edit_room(link)
