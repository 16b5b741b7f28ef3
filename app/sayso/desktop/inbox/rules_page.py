"""The Rules page: each rule with its uses, and the means to revoke it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sayso.client.approver.rules import RulesClient
from sayso.core.errors import SaysoError
from sayso.core.events import Event, EventKind
from sayso.core.permits.rules import Effect, Rule, RuleUse
from sayso.core.text import one_line, plural, reveal
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.inbox.detail import side_by_side
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import (
    Banner,
    Elided,
    Empty,
    InputGuard,
    Label,
    Paragraph,
    column,
    emphasised,
    row,
    scrolling,
)

_ADVICE = "Tick “Always answer the same” when you answer a request,\nand you are not asked again."


class RulesPage(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self._book = RulesClient(link.approver.hub)
        self._rules: dict[str, Rule] = {}
        self.view: RuleView | None = None
        self.list = RowList("Rules")
        self._detail = QStackedWidget()
        self._detail.addWidget(Empty("No rules yet", _ADVICE))
        self.banner = Banner()
        self.setLayout(column(side_by_side(self.list, self._detail), self.banner, spacing=0))
        self.setFocusProxy(self.list)
        self.list.hide()
        self.list.picked.connect(self._show)
        self._reload = QTimer(self, singleShot=True, interval=100)
        self._reload.timeout.connect(self._load)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._reload.start)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.RULES_CHANGED and not self._reload.isActive():
            self._reload.start()

    def _load(self) -> None:
        if self.isVisible():
            loading = self._book.rules()
            self._link.background.run(loading, self._on_rules, self._on_failed, owner=self)

    def _on_rules(self, rules: list[Rule]) -> None:
        self._rules = {rule.id: rule for rule in rules}
        self.banner.say(None)
        self.list.show_rows([_row(rule) for rule in rules])
        self.list.setVisible(bool(rules))
        shown = self.view and self.view.rule.id
        self._show(shown if shown in self._rules else next(iter(self._rules), None))

    def _show(self, rule_id: str | None) -> None:
        rule = self._rules.get(rule_id or "")
        if self.view and (rule is None or rule.id != self.view.rule.id):
            self._detail.removeWidget(self.view)
            self.view.deleteLater()
            self.view = None
        if rule is None:
            return
        if self.view is None:
            self.view = RuleView(rule)
            self.view.revoke.clicked.connect(partial(self._revoke, rule))
            self._detail.setCurrentIndex(self._detail.addWidget(self.view))
        self.list.select(rule.id)
        show_uses = partial(self.view.show_uses, rule)
        self._link.background.run(self._book.uses(rule.id), show_uses, owner=self.view)

    def _revoke(self, rule: Rule) -> None:
        self._link.background.run(self._book.revoke(rule.id), failed=self._on_failed, owner=self)

    def _on_failed(self, error: SaysoError) -> None:
        self.banner.say(str(error), "danger")


class RuleView(QWidget):
    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rule = rule
        title = Elided(f"Always {rule.effect}, {one_line(rule.where)}")
        title.setFont(emphasised(title.font(), 1.3))
        facts = [f"Made by {one_line(rule.made_by)} on {rule.created_at.astimezone():%d %b %Y}."]
        if rule.expires_at:
            facts.append(f"Ends {rule.expires_at.astimezone():%d %b at %H:%M}.")
        if rule.false_alarm:
            facts.append("A false alarm: the risk check skips this command.")
        self._count = Label()
        self._count.setFont(emphasised(self._count.font()))
        self.uses = Paragraph("", "muted")
        what, about = CommandBox(rule.what, "What it covers"), Paragraph(" ".join(facts), "muted")
        body = scrolling(column(what, about, self._count, self.uses, None, spacing=10))
        self.revoke = QPushButton("&Revoke")
        heading = row(title, Label(rule.id, "muted"))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, body, row(None, self.revoke), margin=16))
        # After one is revoked the next takes its place, under the same pointer.
        guard = InputGuard(self)
        guard.changed.connect(lambda: self.revoke.setEnabled(not guard.is_up))
        guard.raise_()

    def show_uses(self, rule: Rule, uses: list[RuleUse]) -> None:
        self._count.say(f"Decided {plural(rule.uses, 'call')}" if uses else "Not used yet")
        lines = (
            f"{use.at.astimezone():%d %b %H:%M}  ·  {one_line(use.bot, 60)}  ·  {one_line(use.key)}"
            for use in uses
        )
        self.uses.setPlainText(reveal("\n".join(lines)))


def _row(rule: Rule) -> Row:
    allows = rule.effect is Effect.ALLOW
    where = rule.where.replace(" · ", ", ")
    flag = "Allow" if allows else "Deny"
    name = f"{one_line(rule.what).replace(' · ', ', ')} · {plural(rule.uses, 'use')}"
    return Row(rule.id, name, rule.created_at, where, flag, "good" if allows else "danger")
