"""Making a rule without a request to answer."""

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from sayso.client.approver.rules import RulesClient
from sayso.core.errors import SaysoError
from sayso.core.insight import Habit
from sayso.core.permits.rules import Effect, NewRule, Scope, command_of
from sayso.core.text import one_line
from sayso.core.values import parse
from sayso.desktop.inbox.request.remember_row import SPANS
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, column, row


class RuleDialog(QDialog):
    def __init__(self, habit: Habit, link: HubLink, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make a rule")
        self.setMinimumWidth(460)
        self._habit, self._link, terms = habit, link, habit.terms
        self.effect, self.scope, self.span = QComboBox(), QComboBox(), QComboBox()
        self.effect.addItems([effect.capitalize() for effect in Effect])
        self.effect.setCurrentIndex(0 if habit.allowed * 2 >= habit.asked else 1)
        self.scope.addItems([one_line(terms.where, 60), Scope.EVERYWHERE])
        self.span.addItems(list(SPANS))
        self.key = QLineEdit(terms.key)
        self.is_prefix = QCheckBox("and every command that begins so")
        self.is_prefix.setChecked(terms.is_prefix)
        form = QFormLayout()
        form.addRow("Al&ways", self.effect)
        form.addRow("&This", self.key)
        form.addRow("", self.is_prefix)
        form.setRowVisible(self.is_prefix, command_of(terms.key) is not None)
        form.addRow("W&here", self.scope)
        form.addRow("How &long", self.span)
        self.banner = Banner()
        cancel, self.save = QPushButton("Cancel"), QPushButton("&Make the rule")
        for button, act in ((cancel, self.reject), (self.save, self._save)):
            button.setAutoDefault(False)  # Enter never allows.
            button.clicked.connect(act)
        self.setLayout(column(form, self.banner, row(None, cancel, self.save), margin=16))
        self.finished.connect(self.deleteLater)

    def _save(self) -> None:
        terms = self._habit.terms
        where = {} if self.scope.currentIndex() else {"scope": terms.scope, "within": terms.within}
        said = {
            "effect": self.effect.currentText().lower(),
            "key": self.key.text(),
            "is_prefix": self.is_prefix.isChecked(),
            "lasts": SPANS[self.span.currentText()],
            "person": self._habit.person,
        }

        async def add() -> None:
            await RulesClient(self._link.approver.hub).add(parse(NewRule, said | where))

        self._link.background.run(add(), lambda _: self.accept(), self._on_refused, owner=self)

    def _on_refused(self, error: SaysoError) -> None:
        self.banner.say(str(error))
