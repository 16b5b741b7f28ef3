"""The tray application, put together."""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSocketNotifier
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.client.team_hub import TeamHubLogin
from sayso.desktop import macos_app
from sayso.desktop.activation import activate, use_token
from sayso.desktop.alerts.announcer import Announcer
from sayso.desktop.alerts.cards import Cards
from sayso.desktop.alerts.guard_warning import GuardWarning
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.pause import Pause
from sayso.desktop.alerts.surfaces import Surfaces
from sayso.desktop.background import Background
from sayso.desktop.garbage import free_memory_regularly
from sayso.desktop.hub_process import HubProcess
from sayso.desktop.hubs import Hubs
from sayso.desktop.icons import icon
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.quitting import QuitDialog, live_agents
from sayso.desktop.shortcut import GlobalShortcut
from sayso.desktop.single_instance import SingleInstance
from sayso.desktop.style import apply_style
from sayso.desktop.tray import Commands, Tray
from sayso.system.desktop_entries import add_to_menu
from sayso.system.logs import start_logging
from sayso.system.memory import keep_heap_small
from sayso.system.paths import Paths
from sayso.system.programs import BUNDLE_ID
from sayso.system.shell_path import adopt_shell_path
from sayso.system.unchecked import note_quit

if TYPE_CHECKING:
    from sayso.desktop.inbox.window import InboxWindow
    from sayso.desktop.settings.window import SettingsWindow
    from sayso.desktop.welcome import WelcomeWindow


class Desktop(QObject):
    """Everything that the person sees. Windows are built when they are first opened."""

    def __init__(self, paths: Paths, hub: Connection) -> None:
        super().__init__()
        self.background = Background()
        if sys.platform == "linux":
            from sayso.desktop.dark_style import DarkStyle

            self.dark_style = DarkStyle(self.background)
        self.preferences = Preferences(paths)
        self.memory = TrayState(paths)
        self.link = HubLink(Approver(hub), self.background)
        self.hubs = Hubs(self.link, self.preferences)
        self.pause = Pause(self.preferences, self.memory)
        self.pause.share_through(self.link)
        self.native = NativeAlerts(self.background)
        self.native.token_given.connect(self._on_token_given)
        self.cards = Cards()
        self.shortcut = GlobalShortcut(self.preferences, self.background)
        self.shortcut.pressed.connect(self.show_gravest)
        self.preferences.changed.connect(self.link.refresh_model)
        self.announcers: dict[HubLink, Announcer] = {}
        self.commands = Commands(self.show_inbox, self.show_settings, self.show_welcome, self.quit)
        self.tray = Tray(self.hubs, self.pause, self.preferences, self.commands)
        self.hubs.joined.connect(self._follow)
        self.hubs.left.connect(lambda link: self.announcers.pop(link).retire())
        self._follow(self.link)
        self.guard_warning = GuardWarning(self.link, self.surfaces)
        self.hubs.join_team()

    @cached_property
    def inbox(self) -> "InboxWindow":
        from sayso.desktop.inbox.window import InboxWindow

        return InboxWindow(self.hubs, self.pause, self.preferences, self.memory, self.commands)

    @cached_property
    def settings(self) -> "SettingsWindow":
        from sayso.desktop.settings.window import SettingsWindow

        return SettingsWindow(self.hubs, self.native, self.shortcut, self.preferences, self.memory)

    @cached_property
    def welcome(self) -> "WelcomeWindow":
        from sayso.desktop.welcome import WelcomeWindow

        return WelcomeWindow(
            self.link,
            self.native,
            self.surfaces,
            self.shortcut,
            self.preferences,
            self.memory,
            self.show_inbox,
        )

    def show_inbox(self, key: str | None = None) -> None:
        self.inbox.go_to(key)
        self.inbox.present()

    def show_gravest(self) -> None:
        self.show_inbox(next((entry.key for entry in self.hubs.needs_you), None))

    def show_summoned(self) -> None:
        """Any program can run `sayso open`, also while the person is typing somewhere else."""
        self.show_gravest()
        self.inbox.key_lock.lock()

    def show_settings(self, page: str | None = None) -> None:
        self.settings.go_to(page)
        self.settings.present()

    def show_welcome(self) -> None:
        self.welcome.present()

    def welcome_once(self) -> None:
        if not self.memory.number("welcomed"):
            self.memory.keep("welcomed", 1)
            self.welcome.show_quietly()

    def show_hub_failure(self, why: str) -> None:
        """A hub that cannot start is worth a window, once: nothing else would tell."""
        is_news = "inbox" not in vars(self)
        self.inbox.explain_outage(why)
        if is_news:
            self.inbox.show_quietly()

    def quit(self) -> None:
        """Quit, but ask first while agents are live."""
        if agents := live_agents(self.link):
            when_unchecked = self.preferences.current.general.when_unchecked
            self.quit_dialog = QuitDialog(agents, when_unchecked, QApplication.exit)
            self.quit_dialog.show()
            activate(self.quit_dialog.windowHandle())
        else:
            QApplication.exit()

    def close(self) -> None:
        for name in ("inbox", "settings", "welcome"):
            if window := vars(self).get(name):
                window.close()
        self.cards.clear()
        self.shortcut.close()
        self.tray.icon.hide()
        self.hubs.close()
        self.background.close(self.native.close(), self.link.approver.hub.close())

    def _on_token_given(self, token: str) -> None:
        use_token(token)  # Here, so that it runs on Qt's thread.

    def _follow(self, link: HubLink, membership: TeamHubLogin | None = None) -> None:
        surfaces = Surfaces(link, self.native, self.cards, self.preferences)
        if link is self.link:
            self.surfaces = surfaces
        announcer = Announcer(link, surfaces, self.pause, self.preferences, self.memory)
        announcer.review_wanted.connect(self.show_inbox)
        self.announcers[link] = announcer
        link.start(announcer.announced_up_to, membership.token if membership else None)


def run_tray(paths: Paths) -> int:
    keep_heap_small()
    if sys.platform == "darwin":
        macos_app.before_qt_starts()
    elif sys.platform == "linux":
        add_to_menu()  # Before Qt registers with the portal, which looks for the entry.
    QApplication.setDesktopFileName(BUNDLE_ID)
    app = QApplication(["sayso"])
    if sys.platform == "darwin":
        macos_app.after_qt_started()
    app.setApplicationName("Sayso")
    app.setWindowIcon(icon())
    app.setQuitOnLastWindowClosed(False)
    apply_style()
    free_memory_regularly(app)
    instance = SingleInstance(paths)
    if not instance.claim():
        return 0
    start_logging(paths, "tray")
    adopt_shell_path()

    process = None if os.environ.get("SAYSO_URL") else HubProcess()
    if process:
        process.start()
    desktop = Desktop(paths, Connection(token=process.token if process else None))
    instance.summoned.connect(desktop.show_summoned)
    if process:
        process.ready.connect(desktop.link.retry_now)
        process.failed.connect(desktop.show_hub_failure)
        desktop.link.lost.connect(process.take_over)
    desktop.tray.icon.show()  # Also with no tray: one may yet appear, as happens at login.
    if not QSystemTrayIcon.isSystemTrayAvailable():
        desktop.inbox.show_quietly()
    desktop.welcome_once()

    with _quitting_on_signals() as received:
        status = app.exec()
    desktop.close()
    if process:
        # SIGTERM may be an agent's doing, and then the person should hear what ran unchecked.
        if not process.is_guest and signal.SIGTERM not in received:
            note_quit(paths)
        process.stop()
    instance.release()
    return status


@contextmanager
def _quitting_on_signals() -> Iterator[list[int]]:
    """Quit on SIGINT or SIGTERM, and yield the list of the signals that came."""
    received: list[int] = []
    # Python's handlers run only between its own statements, so a signal has to wake Qt.
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: received.append(number))
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: QApplication.exit(0))
        yield received
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
