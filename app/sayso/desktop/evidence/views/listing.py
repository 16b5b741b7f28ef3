"""A read-only text box with line numbers, which colours only the lines in sight."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from sayso.desktop.evidence.controls import KEYBOARD_SELECTION
from sayso.desktop.evidence.readers.colouring import Role, Span
from sayso.desktop.theme import Theme, fixed_font

_MARKS = re.compile(r"(?:‹U\+[0-9A-F]{4,6}›)+")
_MAX_SPANS = 100  # in one row; a screen of minified code would take too long to colour


class Row(NamedTuple):
    text: str
    number: int | None  # None where a long line goes on
    role: Role | None


class Listing(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._rows: list[Row] = []
        self._spans: Sequence[Sequence[Span]] = ()
        self._coloured: set[int] = set()
        self._digits = 0
        self._read_palette()
        self._gutter = _Gutter(self)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(KEYBOARD_SELECTION)
        self.setFont(fixed_font())
        self.updateRequest.connect(self._on_update_requested)

    def reset(self, last_number: int | None) -> None:
        """Empty the box, and make room for line numbers up to `last_number`."""
        self.clear()
        self._rows = []
        self._digits = len(str(last_number)) if last_number else 0
        self.colour(())
        self._fit_gutter()

    def extend(self, rows: Sequence[Row]) -> None:
        text = "\n" * bool(self._rows) + "\n".join(row.text for row in rows)
        is_first = not self._rows
        self._rows += rows
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(text)
        if is_first:
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def colour(self, spans: Sequence[Sequence[Span]]) -> None:
        self._spans = spans
        self._coloured.clear()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._read_palette()
            self.colour(self._spans)
        elif event.type() == QEvent.Type.FontChange:
            self._fit_gutter()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for block, row, area in self._in_sight():
                self._colour_block(block)
                self._paint_band(painter, row, area)
        super().paintEvent(event)

    def paint_gutter(self, painter: QPainter) -> None:
        painter.setPen(self._theme.muted)
        painter.setFont(self.font())
        width = self._gutter.width() - self.fontMetrics().horizontalAdvance("0")
        for _, row, area in self._in_sight():
            self._paint_band(painter, row, area)
            if row.number:
                place = QRectF(0, area.top(), width, area.height())
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(row.number))

    def _paint_band(self, painter: QPainter, row: Row, area: QRectF) -> None:
        if row.role in (Role.ADDED, Role.REMOVED):
            painter.fillRect(area, self._theme.wash(row.role))

    def _on_update_requested(self) -> None:
        self._gutter.update()

    def _read_palette(self) -> None:
        self._theme = Theme(self.palette())
        self._styles = {role: QTextCharFormat() for role in Role}
        for role, style in self._styles.items():
            is_plain = role in (Role.MARK, Role.HEADING)
            style.setForeground(self._theme.text if is_plain else self._theme.ink(role))
        self._styles[Role.HEADING].setFontWeight(QFont.Weight.Bold)
        self._styles[Role.MARK].setBackground(self._theme.wash(Role.MARK))

    def _fit_gutter(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        width = digit * (self._digits + 3) if self._digits else 0
        self.setTabStopDistance(4 * digit)
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.height())

    def _in_sight(self) -> Iterator[tuple[QTextBlock, Row, QRectF]]:
        block = self.firstVisibleBlock()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while 0 <= block.blockNumber() < len(self._rows) and top < self.viewport().height():
            self.blockBoundingRect(block)  # lays it out
            height = block.layout().boundingRect().height()
            yield block, self._rows[block.blockNumber()], QRectF(0, top, self.width(), height)
            top += self.blockBoundingRect(block).height()
            block = block.next()

    def _colour_block(self, block: QTextBlock) -> None:
        index = block.blockNumber()
        if index in self._coloured:
            return
        self._coloured.add(index)
        text = self._rows[index].text
        spans = list(self._spans[index]) if index < len(self._spans) else []
        if (role := self._rows[index].role) in (Role.HEADING, Role.COMMENT):
            spans = [(0, len(text), role)]
        spans += [(*found.span(), Role.MARK) for found in _MARKS.finditer(text)]
        if 0 < len(spans) <= _MAX_SPANS:
            block.layout().setFormats([self._format(text, *span) for span in spans])
            self.document().markContentsDirty(block.position(), block.length())

    def _format(self, text: str, start: int, end: int, role: Role) -> QTextLayout.FormatRange:
        span = QTextLayout.FormatRange()
        span.start, span.length = _utf16_length(text[:start]), _utf16_length(text[start:end])
        span.format = self._styles[role]
        return span


class _Gutter(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        listing = self.parent()
        assert isinstance(listing, Listing)
        with QPainter(self) as painter:
            listing.paint_gutter(painter)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
