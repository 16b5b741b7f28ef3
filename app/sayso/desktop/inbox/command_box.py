"""A command, whole, with what would be invisible shown as marks."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QFrame, QTextEdit

from sayso.core.text import reveal
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.theme import fixed_font, theme
from sayso.desktop.widgets import Paragraph

_MARK = re.compile(r"‹U\+[0-9A-F]{4,6}›")


class CommandBox(Paragraph):
    def __init__(self, text: str, name: str) -> None:
        shown = reveal(text)
        super().__init__(shown)
        self.setAccessibleName(name)
        self.setFont(fixed_font())
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.viewport().setAutoFillBackground(True)
        self.document().setDocumentMargin(9)
        # A shell reads left to right, whichever script the line begins in.
        layout: QTextOption = self.document().defaultTextOption()
        layout.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(layout)
        self.setExtraSelections([self._highlight(shown, mark) for mark in _MARK.finditer(shown)])

    def _highlight(self, text: str, mark: re.Match[str]) -> QTextEdit.ExtraSelection:
        start = len(text[: mark.start()].encode("utf-16-le")) // 2  # As Qt counts.
        selection, look = QTextEdit.ExtraSelection(), QTextCharFormat()
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(start + len(mark[0]), QTextCursor.MoveMode.KeepAnchor)
        tint = theme().ink(Role.MARK)
        tint.setAlphaF(0.25)  # See-through, so that it also suits a palette that comes later.
        look.setBackground(tint)
        selection.cursor, selection.format = cursor, look
        return selection
