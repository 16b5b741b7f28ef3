"""The Rules page: each rule as a sentence, and the means to add, change and revoke it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from sayso.client.approver.rules import RulesClient
from sayso.core.errors import SaysoError
from sayso.core.events import Event, EventKind
from sayso.core.permits.rules import Effect, Rule, Scope
from sayso.core.text import clip_middle, one_line, plural, reveal
from sayso.core.times import clock_time
from sayso.desktop.buttons import Button
from sayso.desktop.inbox.pane import Slot
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import Card, section_label, title_label
from sayso.desktop.rules.dialog import RuleDialog
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import (
    Banner,
    Elided,
    Empty,
    InputGuard,
    Label,
    Paragraph,
    column,
    named,
    row,
    scrolling,
)

_ABOUT = "A rule answers for you. Where two apply, the one that denies wins."
_ADVICE = (
    "Tick “Always” when you answer a request, and you are not asked again.\nOr add a rule here."
)
_MAX_SHOWN_RULES = 100
_MAX_SENTENCE_CHARS = 600


class RulesPage(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self._client = RulesClient(link.approver.hub)
        self._rules: list[Rule] | None = None
        self._records: dict[str, Elided] = {}
        self.edit_buttons: dict[str, Button] = {}
        self.revoke_buttons: dict[str, Button] = {}
        self.add = Button("Add a rule…", "primary", keys="Alt+N")
        self.search = named("Search the rules", QLineEdit(placeholderText="Search…"))
        self.banner, self._list, self._empty = Banner(), Slot(spacing=18), Empty("", "")
        top = column(title_label("Rules"), Label(_ABOUT, "muted"), spacing=3)
        parts = (top, row(self.search, self.add), self.banner, self._list, self._empty, None)
        self.setLayout(column(scrolling(column(*parts, spacing=16, margin=PAGE_MARGIN))))
        self.setFocusProxy(self.search)

        # After one is revoked the next takes its place, under the same pointer.
        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_buttons)
        self._reload = QTimer(self, singleShot=True, interval=100)
        self._reload.timeout.connect(self._load)
        self.add.clicked.connect(partial(self._edit, None))
        self.search.textChanged.connect(self._refresh)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load)

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.RULES_CHANGED and not self._reload.isActive():
            self._reload.start()

    def _load(self) -> None:
        if self.isVisible():
            loading = self._client.rules()
            self._link.background.run(loading, self._on_rules, self._on_failed, owner=self)

    def _on_rules(self, rules: list[Rule]) -> None:
        self.banner.say(None)
        before, self._rules = self._rules, rules
        if before is None or list(map(_without_uses, before)) != list(map(_without_uses, rules)):
            self._refresh()
        for rule in rules:  # A busy rule's count changes often, and must not disturb the page.
            if rule.id in self._records:
                self._records[rule.id].say(_record(rule))

    def _refresh(self) -> None:
        words = self.search.text().casefold().split()
        found = [
            rule
            for rule in self._rules or ()
            if all(word in f"{rule.sentence} {rule.within}".casefold() for word in words)
        ]
        if self._list.isAncestorOf(self.focusWidget() or self):
            self.search.setFocus()
        self.edit_buttons, self.revoke_buttons, self._records = {}, {}, {}
        parts = []
        for effect, title in ((Effect.DENY, "Always denied"), (Effect.ALLOW, "Allowed unasked")):
            if rules := [rule for rule in found if rule.effect is effect]:
                card = Card(*map(self._line, rules[:_MAX_SHOWN_RULES]))
                if more := len(rules[_MAX_SHOWN_RULES:]):
                    card.add_row(Label(f"and {more:,} more; search to find them", "muted"))
                parts.append(column(section_label(title), card, spacing=7))
        self._list.fill(*parts)
        self._empty.say(*(("No match", "Try fewer words.") if words else ("No rules yet", _ADVICE)))
        self._empty.setVisible(not found)
        self._guard.raise_()

    def _line(self, rule: Rule) -> QHBoxLayout:
        sentence = reveal(clip_middle(rule.sentence, _MAX_SENTENCE_CHARS))
        edit, revoke = Button("Edit…", is_small=True), Button("Revoke", "quiet", is_small=True)
        edit.clicked.connect(partial(self._edit, rule))
        revoke.clicked.connect(partial(self._revoke, rule))
        self.edit_buttons[rule.id], self.revoke_buttons[rule.id] = edit, revoke
        for button in (edit, revoke):
            button.setAccessibleDescription(sentence)
        is_allow = rule.effect is Effect.ALLOW
        mark = MarkLabel(Mark.CHECK, "good") if is_allow else MarkLabel(Mark.CROSS, "danger")
        record = self._records[rule.id] = Elided(_record(rule), "muted")
        words = column(Paragraph(sentence), record, spacing=2)
        return row(mark, words, revoke, *([] if rule.false_alarm else [edit]), spacing=10)

    def _update_buttons(self) -> None:
        for button in self.revoke_buttons.values():
            button.setEnabled(not self._guard.is_up)

    def _edit(self, rule: Rule | None) -> None:
        RuleDialog(self._link, self, rule).open()

    def _revoke(self, rule: Rule) -> None:
        self._link.background.run(self._client.revoke(rule.id), failed=self._on_failed, owner=self)

    def _on_failed(self, error: SaysoError) -> None:
        self.banner.say(str(error), "danger")


def _without_uses(rule: Rule) -> Rule:
    return rule.model_copy(update={"uses": 0, "used_at": None})


def _record(rule: Rule) -> str:
    facts = (
        f"Decided {plural(rule.uses, 'call')}" if rule.uses else "Not used yet",
        "a false alarm of the risk check" * rule.false_alarm,
        f"made by {one_line(rule.made_by, 40)}, {clock_time(rule.created_at)}",
        f"ends {clock_time(rule.expires_at)}" if rule.expires_at else "",
        one_line(rule.within) * (rule.scope is Scope.PROJECT),
    )
    return " · ".join(filter(None, facts))
