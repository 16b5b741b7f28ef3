"""The question before Sayso quits while agents depend on it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from sayso.core.bots.roster import RunState
from sayso.core.text import plural
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.panels import title_label
from sayso.desktop.widgets import Label, column, row, use_paper

_CONSEQUENCES = {
    "run": "Until you start Sayso again, their calls run unchecked and your rules do not apply.",
    "deny": "Until you start Sayso again, their calls are denied, as your settings say.",
}


def live_agents(link: HubLink) -> int:
    """A coding agent counts between its turns too, since the next one may start at any time."""
    runs = link.runs.by_id.values() if link.is_online else ()
    return sum(bool(run.agent) or run.state is not RunState.FINISHED for run in runs)


class QuitDialog(QDialog):
    def __init__(self, agents: int, when_unchecked: str, quit_now: Callable[[], object]) -> None:
        super().__init__()
        use_paper(self)
        self.setWindowTitle("Quit Sayso?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.keep = Button("Keep running", "primary")
        self.keep.clicked.connect(self.reject)
        self.quit = Button("Quit", "danger")
        self.quit.clicked.connect(self.accept)
        self.accepted.connect(quit_now)
        title = title_label(
            f"Quit while {plural(agents, 'agent')} {'are' if agents > 1 else 'is'} live?"
        )
        advice = f"{_CONSEQUENCES[when_unchecked]} For some quiet, use Pause instead."
        words = column(title, Label(advice, "muted", wrap=True))
        self.setLayout(column(words, row(None, self.quit, self.keep), spacing=18, margin=22))
        self.setFixedWidth(440)
        self.keep.setFocus()
