"""Settings → Bots."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from sayso.core.text import one_line
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Entry, Switch
from sayso.desktop.widgets import Elided, Label, column, holding, row, scrolling

_EXPLANATION = (
    "A muted bot raises no notification. A hidden one is left off the lists of bots. "
    "Either way it still asks, and its requests wait in the inbox."
)
_RESUMING = (
    "A resume command is run in a shell when a wake of that bot falls due and no client waits for "
    "it. It gets the notes on standard input. Coding agents need none."
)
_NONE_YET = "No bot has been seen yet. Connect one with “sayso connect claude-code”."
_MAX_LISTED_ITEMS = 300


class BotLine(QWidget):
    def __init__(self, name: str, preferences: Preferences) -> None:
        super().__init__()
        self.mute = Switch(
            "Mute", preferences, ("bots", name, "muted"), lambda s: s.bot(name).muted
        )
        self.hidden = Switch(
            "Hide", preferences, ("bots", name, "hidden"), lambda s: s.bot(name).hidden
        )
        for switch in (self.mute, self.hidden):
            switch.setAccessibleName(f"{switch.text()} {one_line(name)}")
        self.resume_command = Entry(
            preferences,
            lambda: ("bots", name, "resume_command"),
            lambda s: s.bot(name).resume_command,
            "Resume command",
        )
        self.resume_command.setAccessibleName(f"Resume command of {one_line(name)}")
        line = row(Elided(one_line(name, 200)), self.mute, self.hidden, spacing=18)
        line.setStretch(0, 1)
        self.setLayout(column(line, self.resume_command, spacing=4))


class BotsPage(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self.lines: dict[str, BotLine] = {}
        self._list = column(spacing=16)
        self._none = Label(_NONE_YET, "muted", wrap=True)
        self.show_hidden = QCheckBox("Show hidden bots")
        self.show_hidden.toggled.connect(self._filter)
        preferences.changed.connect(self._filter)
        listed = scrolling(column(self._none, holding(self._list), None))
        explanation = Label(f"{_EXPLANATION}\n\n{_RESUMING}", "muted", wrap=True)
        self.setLayout(column(explanation, listed, self.show_hidden, spacing=14, margin=18))

    def showEvent(self, event: QShowEvent) -> None:
        self._link.background.run(self._link.approver.bots(), self._on_names, owner=self)

    def _on_names(self, seen: list[str]) -> None:
        for name in [*seen[:_MAX_LISTED_ITEMS], *self._preferences.current.bots]:
            if name not in self.lines:
                self.lines[name] = BotLine(name, self._preferences)
                self._list.addWidget(self.lines[name])
        self._filter()

    def _filter(self) -> None:
        self._none.setVisible(not self.lines)
        settings = self._preferences.current
        for name, line in self.lines.items():
            line.setVisible(self.show_hidden.isChecked() or not settings.bot(name).hidden)
