"""One live run: how it stands, what it did last, and what it was told."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from sayso.core.bots.messages import Message
from sayso.core.bots.record import MAX_CONTINUATIONS
from sayso.core.bots.roster import LiveRun, RecentStep, RunDetail, RunState, StepStatus
from sayso.core.text import clip, one_line, reveal
from sayso.desktop.bots.parts import Body, age, said, section
from sayso.desktop.bots.rows import TONES
from sayso.desktop.bots.steering import Steering
from sayso.desktop.inbox.heading import Heading
from sayso.desktop.link import HubLink
from sayso.desktop.theme import fixed_font
from sayso.desktop.widgets import (
    Banner,
    Elided,
    Label,
    Paragraph,
    Tone,
    column,
    emphasised,
    named,
    row,
)

_MARKS: dict[StepStatus, tuple[str, Tone, str]] = {
    "running": ("…", "warning", "Running"),
    "ok": ("✓", "good", "Done"),
    "failed": ("✕", "danger", "Failed"),
    "not-run": ("–", "muted", "Not run"),
}
_CAPPED = (
    f"Sayso has kept it going {MAX_CONTINUATIONS} times in a row. "
    "Its other messages wait until you send one."
)
_MAX_TASK_CHARS = 600


class RunView(QWidget):
    item_wanted = Signal(str)  # With its key.

    def __init__(self, run: LiveRun, link: HubLink) -> None:
        super().__init__()
        self.detail = RunDetail(run=run)
        self._link = link
        self._watching: Future[RunDetail] | None = None
        machine = run.origin.machine
        heading = Heading(f"{run.bot} on {machine}" if machine else run.bot)
        self._title, self._age = Label(), Label(tone="muted")
        self._title.setFont(emphasised(self._title.font(), 1.3))
        self._body = Body("Its task, steps and messages")
        self._capped = Banner()
        self.open = QPushButton()
        self.steering = Steering(link, run.id, self.open)
        self.composer = self.steering.composer
        top = column(heading, row(self._title, self._age, None))
        self.setLayout(column(top, self._body, self._capped, self.steering, spacing=12, margin=16))
        self.open.clicked.connect(self._on_open_clicked)
        self.composer.sent.connect(self._body.turn_to_end)
        link.caught_up.connect(self._watch)
        self._refresh()

    def show_age(self) -> None:
        run = self.detail.run
        is_over = run.state in (RunState.FINISHED, RunState.WAITING_UNTIL)
        self._age.say(f"idle for {age(run.since)}" if is_over else f"for {age(run.since)}")

    def update_run(self, run: LiveRun) -> None:
        if run != self.detail.run:
            self._watch()

    def showEvent(self, event: QShowEvent) -> None:
        self._watch()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_watching()

    def _on_open_clicked(self) -> None:
        if item := self.detail.run.item:
            self.item_wanted.emit(self._link.key(item))

    def _watch(self) -> None:
        self._stop_watching()
        if self.isVisible():
            change = self._link.runs.client.detail(self.detail.run.id, self.detail.digest)
            self._watching = self._link.background.run(change, self._on_detail, owner=self)

    def _stop_watching(self) -> None:
        if self._watching:
            self._watching.cancel()

    def _on_detail(self, detail: RunDetail) -> None:
        if detail != self.detail:
            self.detail = detail
            self._refresh()
        self._watch()

    def _refresh(self) -> None:
        run = self.detail.run
        tone = TONES[run.state]
        self._title.say(run.shown_state, "plain" if tone in ("muted", "good") else tone)
        self.show_age()
        self._body.fill(*_sections(self.detail))
        self._capped.say(_CAPPED if self.detail.is_capped else None)
        is_asking = run.state is RunState.WAITING_FOR_YOU
        self.open.setText("&Open the request" if is_asking else "&Open the notice")
        self.open.setVisible(run.item is not None)


def _sections(detail: RunDetail) -> Iterator[QVBoxLayout]:
    run = detail.run
    about: list[QWidget] = [Paragraph(reveal(clip(run.task, _MAX_TASK_CHARS)))] if run.task else []
    if run.project:
        about.append(Elided(f"in {one_line(run.project, 400)}", "muted"))
    if about:
        yield column(*about, spacing=4)
    if own := [step for step in detail.steps if step.subagent is None]:
        yield section("Last steps", _Steps(own))
    elif detail.digest:
        yield section("Last steps", Label("It has reported none yet.", "muted"))
    for each in run.subagents:
        steps = [step for step in detail.steps if step.subagent == each.id]
        yield section(f"↳ {one_line(each.name, 40)}: {each.state.label.lower()}", _Steps(steps))
    if detail.messages:
        yield section("Messages", *map(_message, detail.messages), spacing=10)


def _message(message: Message) -> QVBoxLayout:
    tone: Tone = "muted" if message.delivered_at else "warning"
    fate = message.shown_status + (f", from the room {message.room}" if message.room else "")
    return said(message.from_bot, message.created_at, message.text, fate, tone)


class _Steps(QWidget):
    def __init__(self, steps: Sequence[RecentStep]) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("…"))
        grid.setColumnMinimumWidth(1, self.fontMetrics().horizontalAdvance("WebFetch"))
        for line, step in enumerate(steps):
            mark, tone, spoken = _MARKS[step.status]
            (gist := Elided(one_line(step.gist, 400))).setFont(fixed_font())
            (status := named(spoken, Label(mark, tone))).setToolTip(spoken)
            when = Label(f"{step.at.astimezone():%H:%M:%S}", "muted")
            for place, part in enumerate((status, Label(one_line(step.tool, 24)), gist, when)):
                grid.addWidget(part, line, place)
