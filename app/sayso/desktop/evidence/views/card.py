"""The view of last resort: a file's name, its size, and why there is no more to see."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette

from sayso.core.text import clip_middle, reveal
from sayso.desktop.evidence.controls import Label
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.views.base import View


class CardView(View):
    def __init__(self, file: File, reason: str = "") -> None:
        super().__init__(file)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        usual = "There is no preview for this kind of file." if file.data else "This file is empty."
        bold = QFont()
        bold.setBold(True)
        name = Label(reveal(clip_middle(file.name, 120)))
        name.setFont(bold)

        self.column.setContentsMargins(24, 8, 24, 8)
        self.column.setSpacing(6)
        self.column.addStretch()
        for label in (name, Label(file.size), Label(reason or usual)):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.column.addWidget(label)
        self.column.addStretch()
