"""One request: what it shows, and the means to answer it or the record of how it ended."""

from collections.abc import Coroutine
from datetime import UTC, datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit

from sayso.core.durations import countdown
from sayso.core.errors import Conflict, SaysoError
from sayso.core.kinds import Kind
from sayso.core.requests import Answer, Request
from sayso.core.text import clip, one_line, plural, reveal, storable
from sayso.core.times import clock_time
from sayso.desktop.bots.context import RequestContext
from sayso.desktop.bots.terminal_button import TerminalButton
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import headline_of
from sayso.desktop.inbox.pane import Pane, Slot
from sayso.desktop.inbox.request.body import request_body
from sayso.desktop.inbox.request.ending import answers_of, ending_of
from sayso.desktop.inbox.request.fields import MAX_NUMBERED_OPTIONS
from sayso.desktop.inbox.request.form import Draft, Form
from sayso.desktop.inbox.request.remember_row import remember_row
from sayso.desktop.inbox.request.retry_button import RetryButton
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card
from sayso.desktop.queue import listed
from sayso.desktop.widgets import Banner, InputGuard, Label, Paragraph, column, holding, named, row

_MAX_ANSWER_CHARS = 3_000


class RequestView(Pane):
    answered = Signal(str)  # Here, by the person. With what they did, in a word or two.

    def __init__(self, request: Request, link: HubLink, draft: Draft) -> None:
        super().__init__("The request")
        self.item = request
        self._link = link
        self._draft = draft
        self._is_sending = False
        self._was_late = False
        self._guard = InputGuard(self)

        self.set_headline(headline_of(request))
        for part in request_body(request, link):
            self.add(part)
        self.form = None
        if request.is_open and request.kind not in (Kind.APPROVAL, Kind.HELP):
            self.form = Form(request.questions, draft.answers, headline_of(request))
            self.form.changed.connect(self._on_edited)
            self.add(self.form)
            for number in range(1, MAX_NUMBERED_OPTIONS + 1):
                pick = partial(self._pick, number)
                QShortcut(QKeySequence(str(number)), self, pick, autoRepeat=False)
        self._answers = Slot()
        self.add(self._answers)
        self.add(RequestContext(request, link))
        self._add_controls()

        self._guard.changed.connect(self._update_buttons)
        self._guard.raise_()
        self._clock = QTimer(self, interval=1_000)
        self._clock.timeout.connect(self._show_heading)
        link.runs.changed.connect(self._show_heading)
        self.update_item(request)

    @property
    def is_needed(self) -> bool:
        """Whether it has yet to tell what became of the person's answer."""
        return self._is_sending or self._was_late

    def update_item(self, request: Request) -> None:
        self.item = request
        self._show_heading()
        self.retry.offer(request)
        if not request.is_open:
            for each in (self._fields, self.to_terminal, self._hint, self.no, self.yes):
                each.hide()
            if self.form:
                self.form.setEnabled(False)
            if answers := answers_of(request):
                self._answers.fill(Card(*(_answer_row(*each) for each in answers)))
            late = "Too late: your answer was not used.\n" * self._was_late
            was_overtaken = request.decision and request.remark and not request.approved
            is_odd = self._was_late or was_overtaken
            self.banner.say(late + ending_of(request), "warning" if is_odd else "muted")

    def showEvent(self, event: QShowEvent) -> None:
        self._guard.raise_()
        self._clock.start()
        if self.item.is_open:  # So that a reply of "yes all" covers it.
            self._link.background.run(
                self._link.approver.mark_shown([self.item.id], unprompted=True)
            )
        self._show_heading()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()

    def _add_controls(self) -> None:
        request = self.item
        self.banner = Banner()
        is_own = not request.team or request.person == self._link.person  # Rules are per person.
        self.remembering = remember_row(request) if is_own else None
        self.note = named("Note to the bot", QLineEdit(self._draft.note))
        self.note.setPlaceholderText(
            "Add a note…" if self.form else "Tell it why, or what to do instead…"
        )
        self.note.textChanged.connect(self._on_edited)
        fields = column(first := row(self.note, spacing=12))
        if self.remembering:
            first.addWidget(self.remembering.always)
            fields.addWidget(self.remembering)
        self._fields = holding(fields)
        self.terminal = TerminalButton(self._link, request.run, self)
        self.terminal.failed.connect(self.banner.say)
        self.to_terminal = Button("Answer in &terminal", "quiet")
        self.to_terminal.clicked.connect(self._leave_to_terminal)
        self._hint = Label(tone="muted")
        self.retry = RetryButton(self._link)
        self.retry.failed.connect(self.banner.say)
        self.retry.done.connect(self.answered)
        self.no, self.yes = _buttons(request)
        if self.remembering and request.is_high:
            self.remembering.always.toggled.connect(
                lambda is_rule: self.yes.setText("Allow" if is_rule else "Allow once")
            )
        self.no.clicked.connect(partial(self._answer, False))
        self.yes.clicked.connect(partial(self._answer, True))
        buttons = row(
            self.terminal, self.to_terminal, None, self._hint, self.retry, self.no, self.yes
        )
        self.footer.addLayout(column(self.banner, self._fields, buttons))
        # Without Sayso's question a held call would simply run.
        is_held = request.risk is not None and request.risk.held
        self.to_terminal.setVisible(request.hides_prompt and not is_held)
        if self.form and len(request.questions) == 1 and "no" in request.questions[0].values:
            self.no.hide()  # Its own "No" says the same.

    def _show_heading(self) -> None:
        request, whose = self.item, listed(self._link, self.item)
        self.set_source(
            whose.project, whose.branch, whose.agent, request.ownership, folder=whose.folder
        )
        left = (request.expires_at - datetime.now(UTC)).total_seconds()
        when = f"{countdown(left)} left" if request.is_open else clock_time(request.created_at)
        is_urgent = request.is_open and left < 60
        self.status.say(f"{when} · {request.id}", "danger" if is_urgent else "muted")

    def _pick(self, number: int) -> None:
        can_pick = self.item.is_open and not self._guard.is_up
        if can_pick and self.form and (button := self.form.pick(number)):
            self.scroller.ensureWidgetVisible(button)

    def _on_edited(self) -> None:
        self._draft.note = self.note.text()
        if self.form:
            self._draft.answers = self.form.answers
        self._update_buttons()

    def _update_buttons(self) -> None:
        is_ready = not (self._guard.is_up or self._is_sending)
        unanswered = self.form.unanswered if self.form else 0
        self.no.setEnabled(is_ready)
        self.to_terminal.setEnabled(is_ready)
        self.yes.setEnabled(is_ready and not unanswered)
        is_long = len(self.item.questions) > 1
        self._hint.say(f"{plural(unanswered, 'question')} to go" if unanswered and is_long else "")

    def _answer(self, yes: bool) -> None:
        request, note = self.item, storable(self.note.text().strip())
        if self.form and yes:
            answer = Answer(
                digest=request.digest, answers=self.form.answers, note=note, via="window"
            )
        else:
            answer = request.plain_answer(yes, "window", note)
        if self.remembering:
            answer = answer.model_copy(update={"remember": self.remembering.remember(yes)})
        self._send(self._link.approver.answer(request, answer))

    def _leave_to_terminal(self) -> None:
        self._send(self._link.approver.withdraw(self.item.id))

    def _send(self, ending: Coroutine[Any, Any, Request]) -> None:
        self._is_sending = True
        self._update_buttons()
        self._link.background.run(ending, self._on_taken, self._on_refused, owner=self)

    def _on_taken(self, request: Request) -> None:
        self._link.absorb(request)
        if request.decision is None:
            self.terminal.click()
        self.answered.emit(request.outcome if request.decision else "Left to its terminal")

    def _on_refused(self, error: SaysoError) -> None:
        self._is_sending, self._was_late = False, isinstance(error, Conflict)
        self._update_buttons()
        self.banner.say(str(error) if self._was_late else f"Not sent: {error}", "warning")
        self.update_item(self.item)


def _answer_row(question: str, answer: str) -> QLayout:
    shown = reveal(clip(answer, _MAX_ANSWER_CHARS))
    return column(Paragraph(one_line(question), "muted"), Paragraph(shown), spacing=2)


def _buttons(request: Request) -> tuple[Button, Button]:
    """The one that refuses, and the one that agrees. For a high risk, refusing stands out."""
    if request.kind is Kind.HELP:
        return Button("Can't", keys="Alt+C"), Button("Done", "primary", keys="Alt+O")
    if request.kind is not Kind.APPROVAL:
        return Button("Decline", keys="Alt+D"), Button("Send", "primary", keys="Alt+S")
    if request.is_high:
        return Button("Deny", "primary", keys="Alt+D"), Button("Allow once", "danger", keys="Alt+A")
    return Button("Deny", keys="Alt+D"), Button("Allow", "primary", keys="Alt+A")
