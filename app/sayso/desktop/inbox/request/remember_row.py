"""The controls with which an answer becomes a rule."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from sayso.core.permits import prefixes, remembering
from sayso.core.permits.rules import Remember, Scope, command_of
from sayso.core.requests import Request
from sayso.core.text import one_line, storable
from sayso.desktop.widgets import Elided, column, holding, named, row

SCOPES = {
    Scope.RUN: "in this run",
    Scope.PROJECT: "in this project",
    Scope.BOT: "for this bot",
    Scope.EVERYWHERE: "everywhere",
}
SPANS = {"until revoked": None, "for an hour": 3_600, "for a day": 86_400, "for a week": 604_800}


class RememberRow(QWidget):
    """Unticked each time that a request is shown, so that no rule is made by habit."""

    def __init__(self, request: Request) -> None:
        super().__init__()
        assert request.permission
        key = request.permission.key
        self.always = QCheckBox("A&lways answer the same")
        self.scope, self.span = named("Where", QComboBox()), named("How long", QComboBox())
        for scope in request.place.scopes:
            self.scope.addItem(SCOPES[scope], scope.value)
        self.scope.setCurrentText(SCOPES[request.place.usual_scope])
        self.span.addItems(list(SPANS))

        command = command_of(key)
        suggestion = command and prefixes.suggest(command)
        self.extent = named("What the rule covers", QComboBox())
        self.extent.addItems(["This exact command", "Commands that begin with"])
        self.prefix = named("Prefix", QLineEdit(suggestion or ""))
        self.prefix.setEnabled(False)
        self.extent.currentIndexChanged.connect(lambda index: self.prefix.setEnabled(index == 1))
        what = "this exact command" if command else one_line(key)
        covered = (self.extent, self.prefix) if suggestion else (Elided(f"Covers {what}", "muted"),)
        details = holding(column(row(*covered), row(self.scope, self.span, None)))
        details.hide()
        self.always.toggled.connect(details.setVisible)
        self.setLayout(column(self.always, details))

    def remember(self, yes: bool) -> Remember | None:
        if not self.always.isChecked():
            return None
        return Remember(
            scope=self.scope.currentData(),
            prefix=storable(self.prefix.text()) if self.extent.currentIndex() else None,
            lasts=SPANS[self.span.currentText()],
        )


class FalseAlarmRow(QCheckBox):
    def __init__(self) -> None:
        super().__init__("Fa&lse alarm: always allow this exact command in this project")

    def remember(self, yes: bool) -> Remember | None:
        return Remember(false_alarm=True) if yes and self.isChecked() else None


def remember_row(request: Request) -> RememberRow | FalseAlarmRow | None:
    if not request.is_open or not remembering.is_storable(request):
        return None
    if remembering.may_be_false_alarm(request):
        return FalseAlarmRow()
    return None if remembering.obstacle(request) else RememberRow(request)
