"""A command, whole, with what would be invisible shown as marks."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from sayso.core.text import reveal
from sayso.desktop.evidence.controls import KEYBOARD_SELECTION
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.painting import draw_box
from sayso.desktop.theme import CARD_RADIUS, fixed_font, theme
from sayso.desktop.widgets import Paragraph, ink

_MARK = re.compile(r"‹U\+[0-9A-F]{4,6}›")
_FORCE = re.compile(r"(?<!\S)(--force[\w-]*|--hard|--delete|--mirror|-rf|-fr)(?!\S)")


class CommandBox(Paragraph):
    """In a grave command, the options that force it stand out."""

    def __init__(self, text: str, name: str, *, is_grave: bool = False) -> None:
        self._shown, self._is_grave = reveal(text), is_grave
        super().__init__(self._shown)
        self.setAccessibleName(name)
        self.setFont(fixed_font())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setTextInteractionFlags(KEYBOARD_SELECTION)
        self.document().setDocumentMargin(11)
        # A shell reads left to right, whichever script the line begins in.
        layout: QTextOption = self.document().defaultTextOption()
        layout.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(layout)
        self._highlight()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._highlight()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            border = theme().link if self.hasFocus() else None
            draw_box(painter, self.viewport().rect(), theme().shade, border, radius=CARD_RADIUS)
        super().paintEvent(event)

    def _highlight(self) -> None:
        marked, forced = QTextCharFormat(), QTextCharFormat()
        marked.setBackground(theme().wash(Role.MARK))
        forced.setForeground(ink("danger"))
        looks = {_MARK: marked} | ({_FORCE: forced} if self._is_grave else {})
        self.setExtraSelections(
            [
                self._selection(found, look)
                for pattern, look in looks.items()
                for found in pattern.finditer(self._shown)
            ]
        )

    def _selection(self, found: re.Match[str], look: QTextCharFormat) -> QTextEdit.ExtraSelection:
        start = len(self._shown[: found.start()].encode("utf-16-le")) // 2  # As Qt counts.
        selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(start + len(found[0]), QTextCursor.MoveMode.KeepAnchor)
        selection.cursor, selection.format = cursor, look
        return selection
