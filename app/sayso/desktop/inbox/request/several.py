"""Several requests at once. Only what is shown here in full can be allowed here."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QVBoxLayout, QWidget

from sayso.core.errors import SaysoError
from sayso.core.kinds import Kind
from sayso.core.requests import Request
from sayso.core.text import one_line, plural, reveal, storable
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import (
    Banner,
    Elided,
    InputGuard,
    Label,
    Paragraph,
    column,
    emphasised,
    named,
    row,
    scrolling,
)

_MAX_TEXT_CHARS = 3_000


class BulkView(QWidget):
    answered = Signal()

    def __init__(self, requests: Sequence[tuple[HubLink, Request]]) -> None:
        super().__init__()
        self.requests = [(link, each) for link, each in requests if not _needs_its_own_look(each)]
        self._unsettled = 0
        self._failures: list[str] = []
        title = Label(f"{plural(len(self.requests), 'request')} to answer together")
        title.setFont(emphasised(title.font(), 1.3))
        self.banner = Banner()
        if left_out := len(requests) - len(self.requests):
            self.banner.say(
                f"{left_out:,} left out: high risks, questions and requests with evidence "
                "are answered one at a time."
            )
        self.note = named("Note to the bots", QLineEdit(placeholderText="Note to the bots…"))
        count = f"{len(self.requests):,}"
        self.no, self.yes = QPushButton(f"&Deny {count}"), QPushButton(f"&Allow {count}")
        self.no.clicked.connect(partial(self._answer, False))
        self.yes.clicked.connect(partial(self._answer, True))
        entries = scrolling(column(*(_entry(each) for _, each in self.requests), None, spacing=14))
        buttons = row(None, self.no, self.yes)
        self.setLayout(column(title, entries, self.banner, self.note, buttons, margin=16))
        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_buttons)
        self._guard.raise_()

    def _update_buttons(self) -> None:
        for button in (self.no, self.yes):
            button.setEnabled(bool(self.requests) and not (self._guard.is_up or self._unsettled))

    def _answer(self, yes: bool) -> None:
        note = storable(self.note.text().strip())
        self._unsettled = len(self.requests)
        self._failures.clear()
        self._update_buttons()
        for link, request in self.requests:
            answering = link.approver.answer(request, request.plain_answer(yes, "window", note))
            link.background.run(
                answering, partial(self._on_taken, link), self._on_refused, owner=self
            )

    def _on_taken(self, link: HubLink, request: Request) -> None:
        link.absorb(request)
        self.requests = [
            (hub, other) for hub, other in self.requests if (hub, other.id) != (link, request.id)
        ]
        self._settle()

    def _on_refused(self, error: SaysoError) -> None:
        self._failures.append(str(error))
        self._settle()

    def _settle(self) -> None:
        self._unsettled -= 1
        if self._unsettled:
            return
        if self._failures:
            self.banner.say(f"{len(self._failures):,} not answered. {self._failures[0]}")
            self._update_buttons()
        else:
            self.answered.emit()


def _needs_its_own_look(request: Request) -> bool:
    evidence = request.evidence
    has_more = request.review or evidence.files or evidence.outputs or evidence.spend
    is_long = sum(map(len, _texts(request))) > _MAX_TEXT_CHARS
    return request.kind is not Kind.APPROVAL or request.is_high or bool(has_more) or is_long


def _texts(request: Request) -> list[str]:
    action = request.action
    return list(filter(None, (action.text, action.options, action.diff))) if action else []


def _entry(request: Request) -> QVBoxLayout:
    folder = request.action.folder if request.action else None
    source = " · ".join(filter(None, (request.id, request.bot, request.machine, folder)))
    title = Paragraph(reveal("\n".join((request.title, *request.small_print))))
    title.setFont(emphasised(title.font()))
    boxes = (CommandBox(text, "Whole call") for text in _texts(request))
    return column(Elided(one_line(source), "muted"), title, *boxes, spacing=4)
