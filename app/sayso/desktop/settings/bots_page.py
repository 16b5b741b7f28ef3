"""Settings → Bots."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from sayso.agents import AGENTS
from sayso.core.text import one_line
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card
from sayso.desktop.preferences import Preferences
from sayso.desktop.queue import names_of
from sayso.desktop.settings.controls import Entry, Toggle
from sayso.desktop.settings.page import Page
from sayso.desktop.widgets import Elided, Label, column, emphasised, row

_ABOUT = (
    "A muted bot raises no notification, and a hidden one is left off the inbox while it works. "
    "Either way it still asks, and its requests wait for you."
)
_RESUMING = (
    "A resume command is run in a shell when a wake of that bot falls due and no client waits for "
    "it. It gets the notes on standard input."
)
_NONE_YET = "No bot has been seen yet. Connect one under Agents."
_MAX_LISTED_ITEMS = 300


class BotRow(QWidget):
    def __init__(self, name: str, preferences: Preferences) -> None:
        super().__init__()
        shown, (project, agent) = one_line(name), names_of(name)
        self.mute = Toggle(
            f"Mute {shown}", preferences, ("bots", name, "muted"), lambda s: s.bot(name).muted
        )
        self.hidden = Toggle(
            f"Hide {shown}", preferences, ("bots", name, "hidden"), lambda s: s.bot(name).hidden
        )
        self.resume_command = Entry(
            f"Resume command of {shown}",
            preferences,
            lambda: ("bots", name, "resume_command"),
            lambda s: s.bot(name).resume_command,
            "Resume command",
        )
        title = Elided(project)
        title.setFont(emphasised(title.font()))
        names = column(title, *[Elided(agent, "muted")] * bool(agent), spacing=2)
        line = row(names, Label("Mute", "muted"), self.mute, Label("Hide", "muted"), self.hidden)
        line.setStretch(0, 1)
        line.insertSpacing(3, 10)
        self.setLayout(column(line, self.resume_command, spacing=6))
        is_coding_agent = any(agent == each.title for each in AGENTS.values())
        if is_coding_agent and not self.resume_command.text():  # Sayso resumes those by itself.
            self.resume_command.hide()


class BotsPage(Page):
    title = "Bots"

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self.rows: dict[str, BotRow] = {}
        self._card = Card(padding=7)
        self._note = Label(_NONE_YET, "muted", wrap=True)
        self.show_hidden = QCheckBox("Show hidden bots")
        self.show_hidden.toggled.connect(self._filter)
        preferences.changed.connect(self._filter)
        self.lay_out(_ABOUT, self._card, self._note, corner=self.show_hidden)
        self._filter()

    def showEvent(self, event: QShowEvent) -> None:
        self._link.background.run(self._link.approver.bots(), self._on_names, owner=self)

    def _on_names(self, seen: list[str]) -> None:
        for name in [*seen[:_MAX_LISTED_ITEMS], *self._preferences.current.bots]:
            if name not in self.rows:
                self.rows[name] = BotRow(name, self._preferences)
                self._card.add_row(self.rows[name])
        self._filter()

    def _filter(self) -> None:
        hidden = [self._preferences.current.bot(name).hidden for name in self.rows]
        for holder, is_hidden in zip(self._card.rows, hidden, strict=True):
            holder.setVisible(self.show_hidden.isChecked() or not is_hidden)
        self._card.setVisible(any(not holder.isHidden() for holder in self._card.rows))
        self.show_hidden.setVisible(any(hidden))
        takes_command = any(not each.resume_command.isHidden() for each in self.rows.values())
        self._note.say(_RESUMING * takes_command if self.rows else _NONE_YET)
