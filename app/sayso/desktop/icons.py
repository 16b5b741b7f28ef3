"""The tray icon. Each state has a shape of its own, so that none relies on colour."""

from enum import Enum, auto
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPen, QPixmap

_GRID = 64  # Straight edges lie on multiples of 4, which are whole pixels at 16 px.
_SIZES = (16, 22, 24, 32, 48, 64, 128)


class State(Enum):
    IDLE = auto()
    WORKING = auto()
    WAITING = auto()
    PAUSED = auto()
    UNREACHABLE = auto()
    NOT_GUARDING = auto()


# Mid tones, which stand out from light and dark panels alike.
_COLOURS = {
    State.IDLE: "#3a7df0",
    State.WORKING: "#3a7df0",
    State.WAITING: "#e5500f",
    State.PAUSED: "#79818f",
    State.UNREACHABLE: "#79818f",
    State.NOT_GUARDING: "#ec3d47",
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
            outline = _octagon() if state is State.NOT_GUARDING else _bubble()
            painter.fillPath(outline, QColor(_COLOURS[state]))
            _draw_sign(painter, state, count)
        drawn.addPixmap(pixmap)
    return drawn


def _bubble() -> QPainterPath:
    body, tail = QPainterPath(), QPainterPath(QPointF(12, 48))
    body.addRoundedRect(QRectF(0, 0, 64, 52), 14, 14)
    tail.lineTo(12, 64)
    tail.lineTo(16, 64)
    tail.lineTo(36, 48)
    return body.united(tail)


def _octagon() -> QPainterPath:
    corners = ((20, 0), (44, 0), (64, 20), (64, 44), (44, 64), (20, 64), (0, 44), (0, 20))
    path = QPainterPath()
    path.addPolygon([QPointF(x, y) for x, y in corners])
    return path


def _draw_sign(painter: QPainter, state: State, count: int) -> None:
    pen = QPen(QColor("white"), 8, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    match state:
        case State.IDLE:
            painter.drawPolyline([QPointF(17, 27), QPointF(27, 37), QPointF(47, 16)])
        case State.WORKING:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            for x in (14, 32, 50):
                painter.drawEllipse(QPointF(x, 26), 6, 6)
        case State.PAUSED:
            for x in (24, 40):
                painter.drawLine(x, 16, x, 36)
        case State.UNREACHABLE:
            painter.drawLine(21, 15, 43, 37)
            painter.drawLine(43, 15, 21, 37)
        case State.NOT_GUARDING if not count:
            painter.drawLine(32, 14, 32, 34)
            painter.drawLine(32, 49, 32, 51)
        case State.WAITING | State.NOT_GUARDING:
            text = str(count) if count < 100 else "99+"
            font = QFont()
            font.setBold(True)
            font.setPixelSize((44, 38, 26)[len(text) - 1])
            painter.setFont(font)
            top = 2 if state is State.WAITING else 7
            painter.drawText(QRectF(0, top, _GRID, 52), Qt.AlignmentFlag.AlignCenter, text)
