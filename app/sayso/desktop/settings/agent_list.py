"""The coding agents on this computer, each with its live status and its button."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sayso.agents import AGENTS
from sayso.agents.agent import Agent
from sayso.agents.connection_status import ConnectionStatus, State, connect, disconnect, statuses
from sayso.client.approver.roster import agents_heard
from sayso.core.errors import SaysoError
from sayso.core.text import capitalised
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.widgets import Label, Paragraph, Tone, column, tooltip
from sayso.system.paths import Paths

Change = Callable[[Agent, Paths], ConnectionStatus]

_REFRESH_MS = 2_000  # No event tells of `sayso connect` in a terminal, or of an installation.
_NONE_FOUND = "No coding agent was found. Install one, and it appears here. Sayso works with"
_BACKED_UP = "Connect changes the agent's settings in that folder, and backs them up first."
_MARKS: dict[State, tuple[Mark, Tone]] = {
    State.UNHEARD: (Mark.CLOCK, "muted"),
    State.CONNECTED: (Mark.DOT, "good"),
    State.FAULTY: (Mark.EXCLAMATION, "danger"),
}


class AgentRow(QWidget):
    change_wanted = Signal(object)  # A Change.

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        self.state = State.NOT_FOUND
        self.is_busy = False
        self._agent = agent
        self._failed_in: State | None = None
        self._mark = MarkLabel(Mark.DASH)
        self.note = Paragraph("", "muted")
        self.connect_button = Button("Connect", is_small=True)
        self.connect_button.clicked.connect(lambda: self.change_wanted.emit(connect))
        self.disconnect_button = Button("Disconnect", "quiet", is_small=True)
        self.disconnect_button.clicked.connect(lambda: self.change_wanted.emit(disconnect))
        self.disconnect_button.setAccessibleName(f"Disconnect {agent.title}")
        self.connect_button.setAccessibleName(f"Connect {agent.title}")
        line = setting_row(agent.title, self.note, self.disconnect_button, self.connect_button)
        line.insertWidget(0, self._mark)
        self.setLayout(line)

    def show_status(self, status: ConnectionStatus) -> None:
        """The reason for a failed change stays until the agent's state moves on."""
        if not self.is_busy and status.state is not self._failed_in:
            self._failed_in, self.state = None, status.state
            self._show(status)

    def show_outcome(self, status: ConnectionStatus) -> None:
        self.is_busy = False
        self._failed_in = self.state if status.state is State.FAULTY else None
        had_focus = self.connect_button.hasFocus() or self.disconnect_button.hasFocus()
        self._show(status)
        if had_focus:
            is_set_up = self.connect_button.isHidden()
            (self.disconnect_button if is_set_up else self.connect_button).setFocus()

    def _show(self, status: ConnectionStatus) -> None:
        state = status.state
        self._mark.show_mark(*_MARKS.get(state, (Mark.DASH, "muted")), capitalised(state))
        if (text := self._words(status)) != self.note.toPlainText():
            self.note.setPlainText(text)
        self.setToolTip(tooltip(capitalised(status.text)))
        self.connect_button.setText("Try again" if state is State.FAULTY else "Connect")
        self.connect_button.setVisible(state not in (State.UNHEARD, State.CONNECTED))
        self.disconnect_button.setVisible(state in _MARKS)

    def _words(self, status: ConnectionStatus) -> str:
        if status.state in (State.NOT_SET_UP, State.NOT_FOUND):
            folder = self._agent.settings_files()[0].parent
            if folder.is_relative_to(Path.home()):
                folder = "~" / folder.relative_to(Path.home())
            return f"Not connected · {folder}"
        if status.state is State.UNHEARD:
            # Only its first clause, so that the row keeps its height. The tooltip has the rest.
            text = f"set up. Now {re.split('; |, or ', self._agent.first_step)[0]}"
        else:
            text = status.text.replace("connected; last", "connected. Last")
        return re.sub("`(.*?)`", r"“\1”", capitalised(text).rstrip(".")) + "."


class AgentList(QWidget):
    """Its owner finds a place for `connect_all`."""

    def __init__(self, link: HubLink, paths: Paths) -> None:
        super().__init__()
        self._link = link
        self._paths = paths
        self._changes = 0
        self._changing = asyncio.Lock()  # All agents share one file of receipts.
        self._is_looking = False
        self.rows = {name: AgentRow(agent) for name, agent in AGENTS.items()}
        self._card = Card(*self.rows.values(), padding=7)
        self._card.hide()
        for name, agent_row in self.rows.items():
            agent_row.change_wanted.connect(partial(self._change, name))
        self.others = Label("Looking for coding agents…", "muted", wrap=True)
        self.connect_all = Button("Connect all", "primary", is_small=True)
        self.connect_all.hide()
        self.connect_all.clicked.connect(self._on_connect_all)
        self._backup_note = Label(_BACKED_UP, "muted", wrap=True)
        self._backup_note.hide()
        self.setLayout(column(self._card, self._backup_note, self.others, spacing=8))
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _refresh(self) -> None:
        if not self._is_looking:
            self._is_looking = True
            then = partial(self._on_found, self._changes)
            self._link.background.run(self._look(), then, self._on_look_failed, owner=self)

    async def _look(self) -> list[ConnectionStatus]:
        heard = []  # On the first start the hub is not up yet, and has heard from nobody.
        with suppress(SaysoError):
            heard = await agents_heard(self._link.approver.hub)
        return await asyncio.to_thread(statuses, self._paths, heard)

    def _on_found(self, changes: int, found: list[ConnectionStatus]) -> None:
        self._is_looking = False
        if changes != self._changes:  # It was read before a change ended.
            self._refresh()
            return
        for status, holder in zip(found, self._card.rows, strict=True):
            self.rows[status.agent.name].show_status(status)
            holder.setVisible(status.state is not State.NOT_FOUND)
        absent = [each.agent.title for each in found if each.state is State.NOT_FOUND]
        has_any = len(absent) < len(found)
        self._card.setVisible(has_any)
        self.others.say(f"{'Not found here:' if has_any else _NONE_FOUND} {', '.join(absent)}.")
        self.others.setVisible(bool(absent))
        self._backup_note.setVisible(bool(self._unconnected()))
        self.connect_all.setVisible(len(self._unconnected()) > 1)

    def _on_look_failed(self, error: SaysoError) -> None:
        self._is_looking = False
        self.others.say(f"The agents cannot be listed: {error}.")
        self.others.show()

    def _unconnected(self) -> list[str]:
        return [name for name, each in self.rows.items() if each.state is State.NOT_SET_UP]

    def _on_connect_all(self) -> None:
        for name in self._unconnected():
            self._change(name, connect)

    def _change(self, name: str, change: Change) -> None:
        async def apply() -> ConnectionStatus:
            async with self._changing:
                return await asyncio.to_thread(change, AGENTS[name], self._paths)

        def on_failed(error: SaysoError) -> None:
            self._on_changed(ConnectionStatus(AGENTS[name], State.FAULTY, str(error)))

        if not self.rows[name].is_busy:
            self.rows[name].is_busy = True
            self._link.background.run(apply(), self._on_changed, on_failed, owner=self)

    def _on_changed(self, status: ConnectionStatus) -> None:
        self._changes += 1
        self.rows[status.agent.name].show_outcome(status)
        self._refresh()
