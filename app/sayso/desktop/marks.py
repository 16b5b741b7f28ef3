"""Small signs for states. They are drawn, so that they look the same with every font."""

from enum import Enum, auto

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from sayso.desktop.painting import smooth
from sayso.desktop.widgets import Tone, ink

MARK_SIZE = 14  # Also the side of the grid on which the shapes are drawn.


class Mark(Enum):
    TRIANGLE = auto()
    DIAMOND = auto()
    DOT = auto()
    SQUARE = auto()
    QUESTION = auto()
    EXCLAMATION = auto()
    CHECK = auto()
    CROSS = auto()
    DASH = auto()
    REPEAT = auto()
    UNDO = auto()
    CLOCK = auto()
    HASH = auto()
    PROMPT = auto()
    CHEVRON = auto()
    GEAR = auto()


_FILLED = {Mark.TRIANGLE, Mark.DIAMOND, Mark.DOT, Mark.SQUARE}
_LINES: dict[Mark, list[list[tuple[float, float]]]] = {
    Mark.TRIANGLE: [[(7, 3), (11.5, 11), (2.5, 11), (7, 3)]],
    Mark.DIAMOND: [[(7, 3), (11, 7), (7, 11), (3, 7), (7, 3)]],
    Mark.SQUARE: [[(4, 4), (10, 4), (10, 10), (4, 10), (4, 4)]],
    Mark.QUESTION: [[(7, 7.2), (7, 8.6)], [(7, 11.3), (7, 11.5)]],
    Mark.EXCLAMATION: [[(7, 2.5), (7, 8.2)], [(7, 11.3), (7, 11.5)]],
    Mark.CHECK: [[(3, 7.5), (5.8, 10.3), (11, 4)]],
    Mark.CROSS: [[(3.8, 3.8), (10.2, 10.2)], [(10.2, 3.8), (3.8, 10.2)]],
    Mark.DASH: [[(4, 7), (10, 7)]],
    Mark.REPEAT: [[(11.2, 2.2), (11.2, 5.2), (8.2, 5.2)]],
    Mark.UNDO: [[(5, 2.5), (2.5, 5), (5, 7.5)], [(2.5, 5), (8.5, 5)], [(8.5, 11.5), (6, 11.5)]],
    Mark.CLOCK: [[(7, 4.6), (7, 7.2), (8.8, 8.2)]],
    Mark.HASH: [
        *([(5.7, 2.5), (4.5, 11.5)], [(9.5, 2.5), (8.3, 11.5)]),
        *([(3, 5.2), (11.5, 5.2)], [(2.5, 8.8), (11, 8.8)]),
    ],
    Mark.PROMPT: [[(2.5, 3.8), (5.8, 7), (2.5, 10.2)], [(7.5, 10.5), (11.5, 10.5)]],
    Mark.CHEVRON: [[(4, 5.7), (7, 8.7), (10, 5.7)]],
}
# The circle's bounds, then the arc's start and sweep in degrees.
_ARCS = {
    Mark.DOT: (QRectF(4.2, 4.2, 5.6, 5.6), 0, 360),
    Mark.QUESTION: (QRectF(4.5, 2.2, 5, 5), 170, -260),
    Mark.REPEAT: (QRectF(2.7, 2.7, 8.6, 8.6), 30, 300),
    Mark.UNDO: (QRectF(5.25, 5, 6.5, 6.5), 90, -180),
    Mark.CLOCK: (QRectF(2, 2, 10, 10), 0, 360),
    Mark.GEAR: (QRectF(5.4, 5.4, 3.2, 3.2), 0, 360),
}


def draw_mark(painter: QPainter, area: QRect | QRectF, mark: Mark, colour: QColor) -> None:
    """Draw a mark in the middle of `area`."""
    with smooth(painter):
        painter.translate(QRectF(area).center() - QPointF(MARK_SIZE / 2, MARK_SIZE / 2))
        width = 1.2 if mark is Mark.GEAR else 1.5
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(colour if mark in _FILLED else Qt.BrushStyle.NoBrush)
        painter.drawPath(_outline(mark))


def _outline(mark: Mark) -> QPainterPath:
    path = _cog() if mark is Mark.GEAR else QPainterPath()
    for line in _LINES.get(mark, ()):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in line]))
    if mark in _ARCS:
        bounds, start, sweep = _ARCS[mark]
        path.arcMoveTo(bounds, start)
        path.arcTo(bounds, start, sweep)
    return path


def _cog() -> QPainterPath:
    cog, bar = QPainterPath(), QPainterPath()
    cog.addEllipse(QPointF(0, 0), 4.7, 4.7)
    bar.addRoundedRect(QRectF(-1.4, -6.4, 2.8, 12.8), 0.6, 0.6)
    for degrees in (0, 60, 120):
        cog = cog.united(QTransform().rotate(degrees).map(bar))
    return cog.translated(MARK_SIZE / 2, MARK_SIZE / 2)


class MarkLabel(QWidget):
    """A mark as tall as a line of text. `name` is what a screen reader says for it."""

    def __init__(self, mark: Mark, tone: Tone = "muted", name: str = "") -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.show_mark(mark, tone, name)

    def show_mark(self, mark: Mark, tone: Tone, name: str = "") -> None:
        self._mark, self._tone = mark, tone
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(MARK_SIZE, max(MARK_SIZE, self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_mark(painter, self.rect(), self._mark, ink(self._tone))
