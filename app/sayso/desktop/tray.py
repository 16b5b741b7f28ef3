"""The tray icon and its menu."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from sayso.core.bots.roster import RunState
from sayso.core.text import one_line, plural
from sayso.desktop.alerts.pause import Pause
from sayso.desktop.hubs import Hubs
from sayso.desktop.icons import State, icon
from sayso.desktop.preferences import Preferences
from sayso.desktop.widgets import literal

_MAX_LISTED_ITEMS = 15
_PAUSES = (("For 30 minutes", 1_800.0), ("For 1 hour", 3_600.0), ("Until resumed", float("inf")))


@dataclass(frozen=True)
class Commands:
    """What the person can ask of the application, from the tray or from the window."""

    show_inbox: Callable[[str | None], None]
    show_settings: Callable[[], None]
    show_welcome: Callable[[], None]
    quit: Callable[[], None]


def add_common_actions(menu: QMenu, pause: Pause, commands: Commands) -> None:
    if pause.is_paused:
        menu.addAction(f"Resume ({pause.description.lower()})", pause.resume)
    else:
        pauses = menu.addMenu("Pause")
        for label, seconds in _PAUSES:
            pauses.addAction(label, partial(pause.begin, seconds))
    menu.addAction("Connect agents", commands.show_welcome)
    menu.addAction("Settings", commands.show_settings)
    menu.addSeparator()
    menu.addAction("Quit", commands.quit)


def empty(menu: QMenu) -> None:
    menu.clear()
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()


class Tray(QObject):
    def __init__(
        self, hubs: Hubs, pause: Pause, preferences: Preferences, commands: Commands
    ) -> None:
        super().__init__()
        self._hubs = hubs
        self._pause = pause
        self._preferences = preferences
        self._commands = commands
        self.menu = QMenu()
        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(self.menu)
        self.icon.activated.connect(self._on_activated)
        # A burst of changes redraws once, and after the notification has gone out.
        self._redraw = QTimer(self, singleShot=True, interval=30)
        self._redraw.timeout.connect(self._refresh)
        for changed in (hubs.changed, hubs.runs_changed, pause.changed, preferences.changed):
            changed.connect(self._on_changed)
        self._refresh()

    @property
    def state(self) -> State:
        links = self._hubs.links
        if any(link.is_online and link.waiting for link in links):
            return State.WAITING
        if not all(link.is_online for link in links):
            return State.UNREACHABLE
        if self._pause.is_paused:
            return State.PAUSED
        return State.WORKING if self._working else State.IDLE

    @property
    def _working(self) -> int:
        online = (link for link in self._hubs.links if link.is_online)
        runs = (run for link in online for run in link.runs.shown(self._preferences.current))
        return sum(run.state in (RunState.WORKING, RunState.STUCK) for run in runs)

    def _on_changed(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _refresh(self) -> None:
        waiting, warnings = list(self._hubs.waiting.values()), self._warnings()
        self.icon.setIcon(icon(self.state, min(len(waiting), 100)))
        summary = [
            f"{len(waiting)} waiting" if waiting else "Nothing waits",
            f"{plural(self._working, 'bot')} working" if self._working else "",
            self._pause.description,
        ]
        self.icon.setToolTip("\n".join(filter(None, ["Sayso", *summary, *warnings])))
        empty(self.menu)
        for warning in warnings:
            self.menu.addAction(literal(one_line(warning, 90)), self._commands.show_settings)
        for entry in waiting[:_MAX_LISTED_ITEMS]:
            label = literal(f"{one_line(entry.item.bot, 40)}: {one_line(entry.item.gist, 50)}")
            self.menu.addAction(label, partial(self._commands.show_inbox, entry.key))
        if len(waiting) > _MAX_LISTED_ITEMS:
            more = f"and {len(waiting) - _MAX_LISTED_ITEMS} more…"
            self.menu.addAction(more, partial(self._commands.show_inbox, None))
        self.menu.addSeparator()
        self.menu.addAction("Inbox", partial(self._commands.show_inbox, None))
        add_common_actions(self.menu, self._pause, self._commands)

    def _warnings(self) -> list[str]:
        link, team, warnings = self._hubs.own, self._hubs.team, []
        if team and team.trouble:
            warnings.append("The team hub cannot be reached")
        if link.trouble:
            warnings.append("The hub cannot be reached")
        elif link.model and link.model.trouble:
            warnings.append(f"Decision model: {link.model.trouble}")
        elif link.model and link.model.download_percent is not None:
            warnings.append(f"Fetching the decision model: {link.model.download_percent}%")
        if self._preferences.problem:
            warnings.append("The settings file has an error")
        return warnings

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._commands.show_inbox(None)
