"""The controls with which an answer becomes a rule."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from sayso.core.permits import kinds, prefixes, remembering
from sayso.core.permits.rules import EDIT, Effect, Remember, Scope, Terms, command_of
from sayso.core.requests import Request
from sayso.core.text import one_line, relative_path, storable
from sayso.desktop.widgets import column, named, row

SPANS = {"until revoked": None, "for an hour": 3_600, "for a day": 86_400, "for a week": 604_800}

_SCOPES = {
    Scope.RUN: "in this conversation",
    Scope.PROJECT: "in this project",
    Scope.BOT: "for this bot",
    Scope.EVERYWHERE: "everywhere",
}
_MAX_PATH_CHARS = 24
_EXACT, _PREFIX, _KIND, _FALSE_ALARM = "exact", "prefix", "kind", "false alarm"


class RememberRow(QWidget):
    """The rule's terms, which show once `always` is ticked. The view places that box.

    It is unticked each time that a request is shown, so that no rule is made by habit.
    """

    def __init__(self, request: Request, extents: dict[str, str]) -> None:
        super().__init__()
        self._request = request
        self.always = QCheckBox(
            "A&lways answer the same…" if _EXACT in extents else "A&lways allow…"
        )
        self.extent = named("What the rule covers", QComboBox())
        for extent, words in extents.items():
            self.extent.addItem(one_line(words, 50), extent)
        self.prefix = named("Prefix", QLineEdit(_suggested_prefix(request)))
        self.scope, self.span = named("Where", QComboBox()), named("How long", QComboBox())
        self.span.addItems(list(SPANS))
        self.setLayout(column(row(self.extent, self.scope, self.span, None), self.prefix))
        self.hide()
        self.always.toggled.connect(self.setVisible)
        self.extent.currentIndexChanged.connect(self._on_extent_chosen)
        self._on_extent_chosen()

    def remember(self, yes: bool) -> Remember | None:
        extent = self.extent.currentData()
        if not self.always.isChecked() or (extent in (_KIND, _FALSE_ALARM) and not yes):
            return None
        return Remember(
            scope=self.scope.currentData(),
            prefix=storable(self.prefix.text()) if extent == _PREFIX else None,
            lasts=SPANS[self.span.currentText()],
            by_kind=extent == _KIND,
            false_alarm=extent == _FALSE_ALARM,
        )

    def _on_extent_chosen(self) -> None:
        extent, place = self.extent.currentData(), self._request.place
        limits = {_KIND: remembering.KIND_SCOPES, _FALSE_ALARM: (Scope.PROJECT,)}
        chosen = self.scope.currentText() or _SCOPES[place.usual_scope]
        self.scope.clear()
        for scope in place.scopes:
            if scope in limits.get(extent, Scope):
                self.scope.addItem(_SCOPES[scope], scope.value)
        self.scope.setCurrentText(chosen)
        self.prefix.setVisible(extent == _PREFIX)


def remember_row(request: Request) -> RememberRow | None:
    extents = _extents(request) if request.is_open else {}
    return RememberRow(request, extents) if extents else None


def _extents(request: Request) -> dict[str, str]:
    """What a rule from it could cover, each with its words."""
    extents = {}
    is_storable = remembering.is_storable(request)
    if request.permission and is_storable and not remembering.obstacle(request):
        key = request.permission.key
        kind, _, target = key.partition(":")
        target = relative_path(target, request.project)
        if key.startswith(EDIT) and len(target) > _MAX_PATH_CHARS:
            target = "this file"  # The headline names it.
        short = Terms(effect=Effect.ALLOW, key=f"{kind}:{target}")
        extents[_EXACT] = "this exact command" if command_of(key) else short.subject
        if _suggested_prefix(request):
            extents[_PREFIX] = "commands that begin with"
    if offered := remembering.kinds_offered(request):
        extents[_KIND] = " and ".join(map(kinds.name_of, offered))
    if is_storable and remembering.may_be_false_alarm(request):
        extents[_FALSE_ALARM] = "this exact command: a false alarm"
    return extents


def _suggested_prefix(request: Request) -> str:
    command = command_of(request.permission.key) if request.permission else None
    return (command and prefixes.suggest(command, remembering.bounds_of(request))) or ""
