"""Insight: what the last two weeks cost, and the rules that would save some of it."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from sayso.client.approver.rules import RulesClient
from sayso.core.durations import roughly
from sayso.core.insight import DAYS, Habit, Insight
from sayso.core.permits.rules import Effect, Terms
from sayso.core.text import one_line
from sayso.desktop.activity.day_chart import DayChart, Series
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, title_label
from sayso.desktop.rules.dialog import RuleDialog
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Elided, Empty, Label, column, emphasised, row, scrolling

_ADVICE = "How often your bots interrupt you is charted here.\nTry “sayso demo”."


class InsightView(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self._shown = QWidget()
        self._layout = column(self._shown)
        self.setLayout(self._layout)
        self.rule_buttons: list[Button] = []

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        loading = RulesClient(self._link.approver.hub).insight()
        self._link.background.run(loading, self._on_insight, owner=self)

    def _on_insight(self, insight: Insight) -> None:
        self.rule_buttons = []
        is_blank = not any(day.interruptions or day.spared for day in insight.days)
        page = Empty("Nothing to chart yet", _ADVICE) if is_blank else self._page(insight)
        self._layout.replaceWidget(self._shown, page)
        self._shown.hide()
        self._shown.deleteLater()
        self._shown = page

    def _page(self, insight: Insight) -> QWidget:
        days = [each.day for each in insight.days]
        waited = Series("Waited", [each.waited for each in insight.days])
        made = Series("Made", [each.interruptions for each in insight.days])
        spared = Series("Spared", [each.spared for each in insight.days])
        counts = f"■ {sum(made.values):,} made    □ {sum(spared.values):,} spared"
        habits = list(map(self._habit_row, insight.habits))
        none = Label("Nothing was asked twice that a rule could settle.", "muted")
        parts = (
            row(title_label("Insight"), Label(f"the last {DAYS} days", "muted"), None, spacing=10),
            column(
                _heading("Bots waited on you", f"{roughly(sum(waited.values))} in all"),
                DayChart(days, [waited], roughly),
            ),
            column(
                _heading("Interruptions", counts), DayChart(days, [made, spared], "{:,.0f}".format)
            ),
            column(_heading("Asked most often", ""), Card(*habits) if habits else none),
        )
        return scrolling(column(*parts, None, spacing=22, margin=PAGE_MARGIN))

    def _habit_row(self, habit: Habit) -> QHBoxLayout:
        button = Button("Make a rule…", is_small=True)
        button.setAccessibleDescription(one_line(habit.terms.subject))
        button.clicked.connect(partial(self._offer_rule, habit))
        self.rule_buttons.append(button)
        record = f"Asked {habit.asked:,} times, allowed {habit.allowed:,}"
        words = Elided(one_line(_terms(habit).sentence)), Elided(one_line(record), "muted")
        line = row(column(*words, spacing=2), button)
        line.setStretch(0, 1)
        return line

    def _offer_rule(self, habit: Habit) -> None:
        dialog = RuleDialog(self._link, self, _terms(habit), habit.person)
        dialog.accepted.connect(self._load)
        dialog.open()


def _terms(habit: Habit) -> Terms:
    """The rule that gives the answer that the person mostly gave."""
    effect = Effect.ALLOW if habit.allowed * 2 >= habit.asked else Effect.DENY
    return habit.terms.model_copy(update={"effect": effect})


def _heading(title: str, total: str) -> QHBoxLayout:
    label = Label(title)
    label.setFont(emphasised(label.font(), 1.1))
    return row(label, None, Label(total, "muted"))
