"""The tray icon and its menu."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from sayso.core.text import clip_middle, one_line, plural
from sayso.desktop.alerts.guard_warning import why_not_guarding
from sayso.desktop.alerts.pause import Pause
from sayso.desktop.alerts.wording import line_for
from sayso.desktop.hubs import Hubs
from sayso.desktop.icons import State, icon
from sayso.desktop.preferences import Preferences
from sayso.desktop.queue import Listed
from sayso.desktop.queue import State as QueueState
from sayso.desktop.widgets import literal

_MAX_LISTED_ITEMS = 15
_MAX_WARNING_CHARS = 100
_PAUSES = (("For 30 minutes", 1_800.0), ("For 1 hour", 3_600.0), ("Until resumed", float("inf")))


class ShowSettings(Protocol):
    def __call__(self, page: str | None = None) -> None: ...


@dataclass(frozen=True)
class Commands:
    """What the person can ask of the application, from the tray or from the window."""

    show_inbox: Callable[[str | None], None]
    show_settings: ShowSettings
    show_welcome: Callable[[], None]
    quit: Callable[[], None]


def add_common_actions(menu: QMenu, pause: Pause, commands: Commands) -> None:
    if pause.is_paused:
        menu.addAction(f"Resume alerts ({pause.description.lower()})", pause.resume)
    else:
        pauses = menu.addMenu("Pause alerts")
        for label, seconds in _PAUSES:
            pauses.addAction(label, partial(pause.begin, seconds))
    menu.addAction("Connect agents", commands.show_welcome)
    menu.addAction("Settings", partial(commands.show_settings, None))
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
        # Until the first connection, the hub is only starting.
        if self._hubs.own.person and why_not_guarding(self._hubs.own):
            return State.NOT_GUARDING
        if any(entry.link.is_online for entry in self._hubs.needs_you):
            return State.WAITING
        if not all(link.is_online for link in links):
            return State.UNREACHABLE
        if self._pause.is_paused:
            return State.PAUSED
        return State.WORKING if self._working else State.IDLE

    @property
    def _working(self) -> list[Listed]:
        online = (entry for entry in self._hubs.queue if entry.link.is_online)
        return [entry for entry in online if entry.state is QueueState.WORKING]

    def _on_changed(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _refresh(self) -> None:
        waiting, working, warnings = self._hubs.needs_you, self._working, self._warnings()
        self.icon.setIcon(icon(self.state, min(len(waiting), 100)))
        grave = sum(entry.is_grave for entry in waiting)
        summary = [
            f"{len(waiting)} waiting" if waiting else "Nothing waits",
            f"{grave} high risk" if grave else "",
            f"{plural(len(working), 'bot')} working" if working else "",
            self._pause.description,
        ]
        self.icon.setToolTip("\n".join(filter(None, ["Sayso", *summary, *warnings])))
        empty(self.menu)
        for warning, show in warnings.items():
            self.menu.addAction(literal(f"⚠ {clip_middle(warning, _MAX_WARNING_CHARS)}"), show)
        self.menu.addSeparator()
        self._list(self.menu, waiting)
        if working:
            self._list(self.menu.addMenu(f"{len(working)} working"), working)
        self.menu.addSeparator()
        self.menu.addAction("Inbox", self._show_inbox)
        add_common_actions(self.menu, self._pause, self._commands)

    def _list(self, menu: QMenu, entries: list[Listed]) -> None:
        for entry in entries[:_MAX_LISTED_ITEMS]:
            menu.addAction(literal(line_for(entry)), partial(self._commands.show_inbox, entry.key))
        if len(entries) > _MAX_LISTED_ITEMS:
            menu.addAction(f"and {len(entries) - _MAX_LISTED_ITEMS} more…", self._show_inbox)

    def _warnings(self) -> dict[str, Callable[[], None]]:
        """Each with what opens the window that tells more."""
        link, team, show_settings = self._hubs.own, self._hubs.team, self._commands.show_settings
        show_model = partial(show_settings, "Decision model")
        warnings: dict[str, Callable[[], None]] = {}
        if why := why_not_guarding(link):
            warnings[f"Not guarding: {one_line(why, 400)}"] = (
                show_model if link.is_online else self._show_inbox
            )
        elif link.model and link.model.trouble:
            warnings[f"Decision model: {one_line(link.model.trouble)}"] = show_model
        elif link.model and link.model.download_percent is not None:
            warnings[f"Fetching the decision model: {link.model.download_percent}%"] = show_model
        if team and team.trouble:
            warnings["The team hub cannot be reached"] = partial(show_settings, "Team hub")
        if self._preferences.problem:
            warnings["The settings file has an error"] = partial(show_settings, "General")
        return warnings

    def _show_inbox(self) -> None:
        self._commands.show_inbox(None)

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS the same click has already opened the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self._show_inbox()
