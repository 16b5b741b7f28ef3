"""The page of the first start: connect the agents, see a notification, answer a demo."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from sayso.agents.connection_status import ConnectionStatus, State, connect, statuses
from sayso.client import sample
from sayso.client.approver.roster import agents_heard
from sayso.client.async_client import AsyncClient
from sayso.core.errors import SaysoError
from sayso.core.events import Item
from sayso.core.requests import Request
from sayso.core.text import capitalised, one_line
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.surfaces import Surfaces
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.icons import icon
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.settings.controls import section
from sayso.desktop.widgets import (
    Label,
    Paragraph,
    Tone,
    column,
    emphasised,
    holding,
    named,
    row,
    scrolling,
)
from sayso.desktop.windows import Window

_PURPOSE = "It waits in the tray, and tells you when an agent needs your decision."
_NONE_FOUND = "No coding agent was found. Install one, and then run “sayso connect”."
_TEST_ALERT = Alert("welcome-test", "Sayso", "This is how a bot will get your attention.", ())
_SHOWN_NATIVELY = "Sent. If you saw nothing, turn off Do Not Disturb or allow Sayso's alerts."
_SHOWN_AS_CARD = "Shown as Sayso's own card: the system's notifications are off."
_BUTTON_WIDTH = 120
_TONES: dict[State, Tone] = {State.CONNECTED: "good", State.FAULTY: "danger"}


class Step(QWidget):
    """A thing to do, with its button and a line on how it went."""

    def __init__(self, title: str, note: str, button: str, on_press: Callable[[], None]) -> None:
        super().__init__()
        self.note = Paragraph("")
        self.button = named(f"{button}: {title}", QPushButton(button))
        self.button.setMinimumWidth(_BUTTON_WIDTH)
        self.button.clicked.connect(on_press)
        self._words = column(Label(title), self.note, spacing=2)
        self.setLayout(line := row(self._words, self.button, spacing=16))
        line.setAlignment(self.button, Qt.AlignmentFlag.AlignTop)
        self.say(note)

    def say(self, note: str, tone: Tone = "muted") -> None:
        old, self.note = self.note, Paragraph(capitalised(note), tone)
        self._words.replaceWidget(old, self.note)
        old.hide()
        old.deleteLater()


class AgentStep(Step):
    def __init__(self, status: ConnectionStatus, link: HubLink, preferences: Preferences) -> None:
        super().__init__(status.agent.title, "", "Connect", self._connect)
        self._agent = status.agent
        self._background = link.background
        self._paths = preferences.paths

    def follow(self, status: ConnectionStatus) -> None:
        is_set_up = status.state in (State.UNHEARD, State.CONNECTED)
        self.button.setEnabled(not is_set_up)
        self.button.setText("✓ Set up" if is_set_up else "Connect")
        if status.state is State.NOT_SET_UP:
            folder = self._agent.settings_files()[0].parent
            if folder.is_relative_to(Path.home()):
                folder = "~" / folder.relative_to(Path.home())
            self.say(f"Backs up its settings, and adds Sayso in {folder}.")
        else:
            text = re.sub("`(.*?)`", r"“\1”", status.text.rstrip("."))
            self.say(f"{text}.", _TONES.get(status.state, "warning"))

    def _connect(self) -> None:
        self.button.setEnabled(False)
        connecting = asyncio.to_thread(connect, self._agent, self._paths)
        self._background.run(connecting, self.follow, owner=self)


class WelcomeWindow(Window):
    def __init__(
        self,
        link: HubLink,
        native: NativeAlerts,
        surfaces: Surfaces,
        preferences: Preferences,
        memory: TrayState,
        show_inbox: Callable[[str | None], None],
    ) -> None:
        super().__init__(memory, "welcome", QSize(640, 560))
        self.setWindowTitle("Welcome to Sayso")
        self.setMinimumSize(460, 380)
        self._link = link
        self._native = native
        self._surfaces = surfaces
        self._preferences = preferences
        self._show_inbox = show_inbox
        self._demo_id: str | None = None

        self.agents: dict[str, AgentStep] = {}
        self._agent_list = column(spacing=12)
        self.not_found = Label("Looking for coding agents…", "muted", wrap=True)
        self.notification = Step(
            "A notification", "See how a bot gets your attention.", "Send a test", self._notify
        )
        self.demo = Step(
            "A request", "A sample bot asks you, with evidence.", "Try a demo", self._start_demo
        )
        self._done = QPushButton("Done")
        self._done.setMinimumWidth(_BUTTON_WIDTH)
        self._done.clicked.connect(self.close)
        steps = column(
            section("Connect your agents"),
            self._agent_list,
            self.not_found,
            section("Try it"),
            self.notification,
            self.demo,
            None,
            spacing=12,
        )
        parting = Label("Settings can start Sayso at login.", "muted")
        footer = row(parting, None, self._done)
        self._top = _heading()
        self.setLayout(column(self._top, scrolling(steps), footer, spacing=14, margin=24))
        # No button starts with the focus, so that a stray key changes no agent's settings.
        self._top.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._top.setFocus()
        link.updated.connect(self._on_updated)

    def showEvent(self, event: QShowEvent) -> None:
        self._link.background.run(self._look(), self._on_found, owner=self)

    async def _look(self) -> list[ConnectionStatus]:
        heard = []  # On the first start the hub is not up yet, and has heard from nobody.
        with suppress(SaysoError):
            heard = await agents_heard(self._link.approver.hub)
        return await asyncio.to_thread(statuses, self._preferences.paths, heard)

    def _on_found(self, all_agents: list[ConnectionStatus]) -> None:
        absent = []
        for each in all_agents:
            if each.state is State.NOT_FOUND:
                absent.append(each.agent.title)
                continue
            if each.agent.name not in self.agents:
                self.agents[each.agent.name] = AgentStep(each, self._link, self._preferences)
                self._agent_list.addWidget(self.agents[each.agent.name])
            self.agents[each.agent.name].follow(each)
        self.not_found.say(f"Not found here: {', '.join(absent)}." if self.agents else _NONE_FOUND)
        self.not_found.setVisible(bool(absent))
        steps = (*self.agents.values(), self.notification, self.demo)
        for before, after in pairwise([self._top, *(step.button for step in steps), self._done]):
            self.setTabOrder(before, after)

    def _notify(self) -> None:
        def send(problem: str | None) -> None:
            self._surfaces.remove(_TEST_ALERT.key)
            self._surfaces.show(_TEST_ALERT)
            is_native = not problem and self._preferences.current.general.native_notifications
            self.notification.say(_SHOWN_NATIVELY if is_native else _SHOWN_AS_CARD)

        self._native.check(send, may_ask=True)

    def _start_demo(self) -> None:
        async def ask() -> Request:
            async with AsyncClient() as bot:
                pending = await bot.open(sample.TITLE, **sample.OPTIONS)
            return await self._link.approver.request(pending.id)

        if self._demo_id in self._link.waiting:
            self._show_inbox(self._demo_id)
        else:
            self.demo.button.setEnabled(False)
            self._link.background.run(ask(), self._on_demo_asked, self._on_demo_failed, owner=self)

    def _on_demo_asked(self, request: Request) -> None:
        self._demo_id = request.id
        self.demo.button.setEnabled(True)
        self.demo.say("The sample bot is waiting for your answer.")
        self._link.absorb(request)
        self._show_inbox(request.id)

    def _on_demo_failed(self, error: SaysoError) -> None:
        self.demo.button.setEnabled(True)
        self.demo.say(f"The sample bot could not ask: {error}", "danger")

    def _on_updated(self, item: Item) -> None:
        if isinstance(item, Request) and item.id == self._demo_id and not item.is_open:
            note = f", with your note “{one_line(item.note)}”" if item.note else ""
            self.demo.say(f"The sample bot heard “{item.outcome}”{note}.", "good")


def _heading() -> QWidget:
    picture, title = named("Sayso's icon", QLabel()), Label("Welcome to Sayso")
    picture.setPixmap(icon().pixmap(48))
    title.setFont(emphasised(title.font(), 1.5))
    line = row(picture, column(title, Label(_PURPOSE, "muted", wrap=True), spacing=2), spacing=16)
    line.setStretch(1, 1)
    return holding(line)
