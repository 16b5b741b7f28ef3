"""The tray icon. Each state has a shape of its own, so that none relies on colour."""

from enum import Enum, auto
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPen, QPixmap

_GRID = 64
_SIZES = (16, 22, 32, 48, 64)


class State(Enum):
    IDLE = auto()
    WORKING = auto()
    WAITING = auto()
    PAUSED = auto()
    UNREACHABLE = auto()


# Mid tones, which stand out from light and dark panels alike.
_COLOURS = {
    State.IDLE: "#2f6fde",
    State.WORKING: "#2f6fde",
    State.WAITING: "#d1410c",
    State.PAUSED: "#6b7280",
    State.UNREACHABLE: "#6b7280",
}


@lru_cache(maxsize=16)
def icon(state: State = State.IDLE, count: int = 0) -> QIcon:
    drawn = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(size / _GRID, size / _GRID)
            painter.fillPath(_bubble(), QColor(_COLOURS[state]))
            _draw_sign(painter, state, count)
        drawn.addPixmap(pixmap)
    return drawn


def _bubble() -> QPainterPath:
    body, tail = QPainterPath(), QPainterPath(QPointF(14, 48))
    body.addRoundedRect(QRectF(2, 3, 60, 49), 13, 13)
    tail.lineTo(14, 63)
    tail.lineTo(33, 48)
    return body.united(tail)


def _draw_sign(painter: QPainter, state: State, count: int) -> None:
    pen = QPen(QColor("white"), 8, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    match state:
        case State.IDLE:
            painter.drawPolyline([QPointF(18, 29), QPointF(28, 38), QPointF(46, 18)])
        case State.WORKING:
            for x in (17, 32, 47):
                painter.drawEllipse(QPointF(x, 28), 1, 1)
        case State.PAUSED:
            for x in (24, 40):
                painter.drawLine(x, 16, x, 39)
        case State.UNREACHABLE:
            painter.drawLine(21, 17, 43, 39)
            painter.drawLine(43, 17, 21, 39)
        case State.WAITING:
            text = str(count) if count < 100 else "99+"
            font = QFont()
            font.setBold(True)
            font.setPixelSize((46, 38, 26)[len(text) - 1])
            painter.setFont(font)
            painter.drawText(QRectF(0, 2, _GRID, 51), Qt.AlignmentFlag.AlignCenter, text)
