"""Several requests at once. Only what is shown here in full can be allowed here."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from sayso.core.errors import SaysoError
from sayso.core.kinds import Kind
from sayso.core.requests import Request
from sayso.core.text import one_line, plural, reveal, storable
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import headline_of, only_repeats_command
from sayso.desktop.inbox.lines import card_line
from sayso.desktop.inbox.pane import Pane
from sayso.desktop.inbox.request.body import request_body
from sayso.desktop.link import HubLink
from sayso.desktop.panels import strong_label
from sayso.desktop.queue import listed
from sayso.desktop.widgets import (
    Banner,
    Elided,
    InputGuard,
    Paragraph,
    column,
    named,
    row,
)

_MAX_TEXT_CHARS = 3_000
_ADVICE = "Only plain approvals can be. Select one row to see it."


class BulkView(Pane):
    answered = Signal(str)

    def __init__(self, requests: Sequence[tuple[HubLink, Request]]) -> None:
        super().__init__("The requests")
        self.requests = [(link, each) for link, each in requests if not _needs_its_own_look(each)]
        self._unsettled = 0
        self._outcome = ""
        self._failures: list[str] = []
        self.set_source("Several at once")
        self.set_headline(
            f"Answer {plural(len(self.requests), 'request')} together?"
            if self.requests
            else "These cannot be answered together"
        )
        if not self.requests:
            self.add(Paragraph(_ADVICE, "muted"))
        for link, request in self.requests:
            self.add(_entry(link, request))
        self.banner = Banner()
        if left_out := len(requests) - len(self.requests):
            self.banner.say(
                f"{left_out:,} left out: high risks, questions and requests with evidence "
                "are answered one at a time."
            )
        self.note = named("Note to the bots", QLineEdit(placeholderText="Add a note for all…"))
        count = f"{len(self.requests):,}"
        self.no = Button(f"Deny {count}", keys="Alt+D")
        self.yes = Button(f"Allow {count}", "primary", keys="Alt+A")
        self.no.clicked.connect(partial(self._answer, False))
        self.yes.clicked.connect(partial(self._answer, True))
        self.footer.addLayout(column(self.banner, self.note, row(None, self.no, self.yes)))
        self.controls.setVisible(bool(self.requests))
        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_buttons)
        self._guard.raise_()

    def _update_buttons(self) -> None:
        for button in (self.no, self.yes):
            button.setEnabled(bool(self.requests) and not (self._guard.is_up or self._unsettled))

    def _answer(self, yes: bool) -> None:
        note = storable(self.note.text().strip())
        self._unsettled = len(self.requests)
        self._outcome = f"{'Allowed' if yes else 'Denied'} {plural(self._unsettled, 'request')}"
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
            self.answered.emit(self._outcome)


def _needs_its_own_look(request: Request) -> bool:
    evidence = request.evidence
    has_more = request.review or evidence.files or evidence.outputs or evidence.spend
    is_special = request.is_high or request.leaves_sandbox or request.preview is not None
    is_long = sum(map(len, _texts(request))) > _MAX_TEXT_CHARS
    return request.kind is not Kind.APPROVAL or is_special or bool(has_more) or is_long


def _texts(request: Request) -> list[str]:
    action = request.action
    return list(filter(None, (action.text, action.options, action.diff))) if action else []


def _entry(link: HubLink, request: Request) -> QVBoxLayout:
    whose = listed(link, request)
    source = " · ".join(filter(None, (whose.branch, whose.agent)))
    heading = card_line(strong_label(one_line(whose.project, 40)), Elided(source, "muted"))
    title = [] if only_repeats_command(request) else [Paragraph(reveal(headline_of(request)))]
    return column(heading, *title, *request_body(request, link), spacing=6)
