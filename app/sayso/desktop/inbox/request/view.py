"""One request: what it shows, and the means to answer it or the record of how it ended."""

from collections.abc import Coroutine
from datetime import UTC, datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from sayso.core.durations import countdown
from sayso.core.errors import Conflict, SaysoError
from sayso.core.kinds import Kind
from sayso.core.requests import Answer, Request
from sayso.core.text import clip, one_line, plural, reveal, storable
from sayso.desktop.bots.terminal_button import TerminalButton
from sayso.desktop.inbox.evidence_tabs import EvidenceTabs
from sayso.desktop.inbox.heading import Heading
from sayso.desktop.inbox.request.body import request_body
from sayso.desktop.inbox.request.form import Draft, Form
from sayso.desktop.inbox.request.remember_row import remember_row
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, InputGuard, Label, column, holding, row, scrolling

_BUTTONS = {Kind.APPROVAL: ("&Deny", "&Allow"), Kind.HELP: ("&Can't", "D&one")}
_WAYS = {
    "window": "in the window",
    "notification": "from the notification",
    "terminal": "in the terminal",
    "api": "through the API",
    "reply": "by a reply",
    "ntfy": "through ntfy",
    "telegram": "through Telegram",
}
_FORM_BUTTONS = ("&Decline", "&Send")


class RequestView(QWidget):
    answered = Signal()  # Here, by the person.

    def __init__(self, request: Request, link: HubLink, draft: Draft) -> None:
        super().__init__()
        self.item = request
        self._link = link
        self._draft = draft
        self._is_sending = False
        self._was_late = False

        self._heading = Heading(_asker(request), request.id)
        body = request_body(request, link)
        self.form = None
        if request.is_open and request.kind not in _BUTTONS:
            self.form = Form(request.questions, draft.answers, request.title)
            self.form.changed.connect(self._on_edited)
            body.addWidget(self.form)
        scroller = scrolling(body)
        if not scroller.findChild(EvidenceTabs):
            body.addStretch()

        self.banner = Banner()
        self.note = QLineEdit(draft.note, placeholderText="Note to the bot…")
        self.note.setAccessibleName("Note to the bot")
        self.note.textChanged.connect(self._on_edited)
        # Neither is a default button, so Enter never answers.
        self.no, self.yes = map(QPushButton, _BUTTONS.get(request.kind, _FORM_BUTTONS))
        self.no.clicked.connect(partial(self._answer, False))
        self.yes.clicked.connect(partial(self._answer, True))
        self._hint = Label(tone="muted")
        is_own = not request.team or request.person == link.person  # Rules are per person.
        self.remembering = remember_row(request) if is_own else None
        self.to_terminal = QPushButton("Answer in &terminal")
        self.to_terminal.clicked.connect(self._leave_to_terminal)
        # Without Sayso's question a held call would simply run.
        is_held = request.risk is not None and request.risk.held
        asides = [self.to_terminal] if request.hides_prompt and not is_held else []
        self.terminal = TerminalButton(link, request.run, self)
        self.terminal.failed.connect(self.banner.say)
        buttons = row(self.terminal, *asides, None, self._hint, self.no, self.yes)
        self._controls = holding(column(*filter(None, [self.remembering]), self.note, buttons))
        self.setLayout(column(self._heading, scroller, self.banner, self._controls, margin=16))

        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_buttons)
        self._guard.raise_()
        self._clock = QTimer(self, interval=1_000)
        self._clock.timeout.connect(self._show_time)
        self.update_item(request)

    def update_item(self, request: Request) -> None:
        self.item = request
        self._show_time()
        if not request.is_open:
            self._controls.hide()
            if self.form:
                self.form.setEnabled(False)
            late = "Too late: your answer was not used.\n" * self._was_late
            is_odd = self._was_late or (request.decision and request.remark)
            self.banner.say(late + _ending(request), "warning" if is_odd else "muted")

    def showEvent(self, event: QShowEvent) -> None:
        self._guard.raise_()
        self._clock.start()
        if self.item.is_open:  # So that a reply of "yes all" covers it.
            self._link.background.run(
                self._link.approver.mark_shown([self.item.id], unprompted=True)
            )
        self._show_time()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()

    def _show_time(self) -> None:
        left = (self.item.expires_at - datetime.now(UTC)).total_seconds()
        if self.item.is_open:
            self._heading.status.say(f"{countdown(left)} left", "danger" if left < 60 else "muted")
        else:
            self._heading.status.say(f"{self.item.created_at.astimezone():%d %b %H:%M}", "muted")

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
        self.answered.emit()

    def _on_refused(self, error: SaysoError) -> None:
        self._is_sending, self._was_late = False, isinstance(error, Conflict)
        self._update_buttons()
        self.banner.say(str(error) if self._was_late else f"Not sent: {error}", "warning")
        self.update_item(self.item)


def _asker(request: Request) -> str:
    bot = f"{request.bot} on {request.machine}" if request.machine else request.bot
    return f"{bot} ({request.ownership})" if request.ownership else bot


def _ending(request: Request) -> str:
    lines = [f"{request.outcome}."]
    if decision := request.decision:
        when = f"{decision.at.astimezone():%H:%M}"
        verdict = "Allowed" if request.execution else request.outcome
        way = _WAYS.get(decision.via, decision.via)
        lines = [f"{verdict} by {one_line(decision.by)} at {when}, {way}."]
        lines += ["Remembered as a rule."] if decision.remembered else []
        for question in request.questions if request.kind not in _BUTTONS else ():
            if values := request.answers.get(question.id):
                chosen = ", ".join(map(question.label_of, values[:50]))
                lines.append(f"{one_line(question.prompt or question.id, 60)}  {clip(chosen, 600)}")
    lines += [
        request.note and f"Note: {clip(request.note, 600)}",
        request.remark or "",
        request.execution or "",
    ]
    return reveal("\n".join(filter(None, lines)))
