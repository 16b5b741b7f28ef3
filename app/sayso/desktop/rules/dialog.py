"""Making or changing a rule, without a request to answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sayso.client.approver.rules import RulesClient
from sayso.core.errors import InvalidInput, SaysoError
from sayso.core.harms import Harm
from sayso.core.permits import kinds
from sayso.core.permits.rules import EDIT, SHELL, Effect, NewRule, Rule, RuleUse, Scope, Terms
from sayso.core.text import one_line, storable
from sayso.core.times import clock_time
from sayso.core.values import parse
from sayso.desktop.buttons import Button
from sayso.desktop.inbox.lines import card_line, code_label, labelled
from sayso.desktop.inbox.pane import PaneDialog, Slot
from sayso.desktop.inbox.request.remember_row import SPANS
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, section_label
from sayso.desktop.widgets import Banner, column, named, row

_GAP = "…"
_MAX_LISTED_USES = 20
_SCOPES = {
    Scope.PROJECT: "In the project",
    Scope.BOT: "For the bot",
    Scope.EVERYWHERE: "Everywhere",
    Scope.RUN: "In one conversation",
}


@dataclass(frozen=True)
class _Subject:
    """One way to say what a rule covers. Its key is `start` and what the person types."""

    label: str
    start: str
    example: str | None  # None if there is nothing to type.
    is_prefix: bool = False


def _kind(key: str) -> _Subject:
    label = kinds.name_of(key).removesuffix(f" {_GAP}")
    return _Subject(label, key.removesuffix(_GAP), "its name" if _GAP in key else None)


_SUBJECTS = (
    _Subject("commands that begin with", SHELL, "npm test", is_prefix=True),
    _Subject("the exact command", SHELL, "make docs"),
    _Subject("edits to the file", EDIT, "its full path"),
    *map(_kind, filter(None, [kinds.EDITS, *(kinds.kind_of(harm, _GAP) for harm in Harm)])),
    _Subject("fetching pages from", "fetch:", "docs.python.org"),
    _Subject("the tool", "tool:", "its name"),
    _Subject("a bot's own action", "", "type:context"),
)


class RuleDialog(PaneDialog):
    """With a Rule it changes that one; other `terms` only fill in a new one."""

    def __init__(
        self, link: HubLink, parent: QWidget, terms: Terms | None = None, person: str | None = None
    ) -> None:
        self._rule = terms if isinstance(terms, Rule) else None
        title = "Edit the rule" if self._rule else "New rule"
        super().__init__(title, "The rule", parent)
        self._link, self._person = link, person
        self._client = RulesClient(link.approver.hub)
        self.pane.set_source(title)
        self.effect, self.subject = named("Effect", QComboBox()), named("Covers", QComboBox())
        self.effect.addItems([effect.capitalize() for effect in Effect])
        self.subject.addItems([each.label for each in _SUBJECTS])
        self.subject.setMaxVisibleItems(len(_SUBJECTS))
        self.words = named("What it covers", QLineEdit())
        self.scope = named("Where", QComboBox())
        self.within = named("Which", QComboBox(editable=True, minimumContentsLength=20))
        self.within.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.span = named("How long", QComboBox())
        (where := row(self.scope, self.within, None)).setStretch(1, 100)
        what = column(row(self.effect, self.subject, None), self.words)
        self.pane.add(
            labelled(
                ("What", what),
                ("Where", where),
                ("How long", row(self.span, None)),
                are_controls=True,
            )
        )
        self.pane.add(uses := Slot(spacing=8))
        self._uses = uses
        self.banner = Banner()
        cancel, self.save = Button("Cancel"), Button("Save", "primary", keys="Alt+S")
        self.pane.footer.addLayout(column(self.banner, row(None, cancel, self.save)))
        cancel.clicked.connect(self.reject)
        self.save.clicked.connect(self._save)

        self._fill_in(terms)
        self.scope.activated.connect(self._offer_places)
        for box in (self.effect, self.subject, self.scope, self.within):
            box.currentTextChanged.connect(self._refresh)
        self.words.textChanged.connect(self._refresh)
        self._refresh()
        if self._rule:
            link.background.run(self._client.uses(self._rule.id), self._show_uses, owner=self)

    def _fill_in(self, terms: Terms | None) -> None:
        for scope, label in _SCOPES.items():
            if scope is not Scope.RUN or (terms and terms.scope is scope):
                self.scope.addItem(label, scope.value)
        if self._rule and (end := self._rule.expires_at):
            self.span.addItem(f"until {clock_time(end)}")
        self.span.addItems(list(SPANS))
        if terms:
            self.scope.setCurrentText(_SCOPES[terms.scope])
        self._offer_places()
        if terms:
            subject = next(each for each in _SUBJECTS if _fits(each, terms))
            self.effect.setCurrentText(terms.effect.capitalize())
            self.subject.setCurrentText(subject.label)
            self.words.setText(terms.key.removeprefix(subject.start))
            self.within.setEditText(terms.within)

    def _offer_places(self) -> None:
        runs, is_bot = self._link.runs.by_id.values(), self.scope.currentData() == Scope.BOT
        places: Iterable[str | None] = (run.bot if is_bot else run.project for run in runs)
        self.within.clear()
        self.within.addItems(sorted(set(filter(None, places))))
        if self._rule and self.scope.currentData() == self._rule.scope:
            self.within.setEditText(self._rule.within)
        if line := self.within.lineEdit():
            line.setPlaceholderText("its name" if is_bot else "its folder")

    def _new_rule(self) -> NewRule:
        subject, scope = _SUBJECTS[self.subject.currentIndex()], self.scope.currentData()
        words = storable(self.words.text().strip()) if subject.example else ""
        if subject.example and not words:
            raise InvalidInput("say what the rule covers")
        within = "" if scope == Scope.EVERYWHERE else storable(self.within.currentText().strip())
        if scope != Scope.EVERYWHERE and not within:
            raise InvalidInput(f"name the {scope}")
        end = self._rule.expires_at if self._rule else None
        left = end and max((end - datetime.now(UTC)).total_seconds(), 1)
        said = {
            "effect": self.effect.currentText().lower(),
            "key": subject.start + words,
            "is_prefix": subject.is_prefix,
            "scope": scope,
            "within": within,
            "lasts": SPANS.get(self.span.currentText(), left),
            "person": self._person,
        }
        return parse(NewRule, said)

    def _refresh(self) -> None:
        subject = _SUBJECTS[self.subject.currentIndex()]
        self.words.setVisible(subject.example is not None)
        self.words.setPlaceholderText(subject.example or "")
        self.within.setVisible(self.scope.currentData() in (Scope.PROJECT, Scope.BOT))
        try:
            self.pane.set_headline(one_line(self._new_rule().sentence, 300))
        except InvalidInput:
            self.pane.set_headline(f"{self.effect.currentText()} {subject.label} {_GAP}")

    def _show_uses(self, uses: list[RuleUse]) -> None:
        lines = [
            card_line(code_label(use.key.partition(":")[2]), aside=clock_time(use.at))
            for use in uses[:_MAX_LISTED_USES]
        ]
        if lines:
            self._uses.fill(
                section_label("The calls that it decided last"), Card(*lines, padding=7)
            )

    def _save(self) -> None:
        try:
            new = self._new_rule()
        except InvalidInput as error:
            self._on_refused(error)
            return
        self.save.setEnabled(False)
        saving = self._client.edit(self._rule.id, new) if self._rule else self._client.add(new)
        self._link.background.run(saving, lambda _: self.accept(), self._on_refused, owner=self)

    def _on_refused(self, error: SaysoError) -> None:
        self.save.setEnabled(True)
        self.banner.say(str(error))


def _fits(subject: _Subject, terms: Terms) -> bool:
    is_named = (
        terms.key.startswith(subject.start) if subject.example else terms.key == subject.start
    )
    return is_named and subject.is_prefix == terms.is_prefix
