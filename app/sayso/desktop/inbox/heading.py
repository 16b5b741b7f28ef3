"""The line at the top of whatever is shown: whose it is, and how it stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sayso.core.text import one_line
from sayso.desktop.theme import fixed_font
from sayso.desktop.widgets import Elided, Label, row


class Heading(QWidget):
    def __init__(self, bot: str, item_id: str = "") -> None:
        super().__init__()
        self.status = Label(tone="muted")
        self.setLayout(line := row(Elided(one_line(bot, 200), "muted"), self.status, spacing=12))
        line.setStretch(0, 1)
        if item_id:
            line.addWidget(name := Label(item_id, "muted"))
            name.setFont(fixed_font())
            name.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
