"""Shapes and text that the style and the custom widgets both draw."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from sayso.desktop.theme import CONTROL_RADIUS
from sayso.desktop.widgets import Tone, cut_to_fit, ink

_DISABLED_OPACITY = 0.45


@contextmanager
def smooth(painter: QPainter, *, is_enabled: bool = True) -> Iterator[None]:
    """Draw with antialiasing, faded if disabled, and leave the painter as it was."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if not is_enabled:
        painter.setOpacity(_DISABLED_OPACITY)
    try:
        yield
    finally:
        painter.restore()


def draw_box(
    painter: QPainter,
    area: QRect | QRectF,
    fill: QColor | None,
    border: QColor | None = None,
    *,
    radius: float = CONTROL_RADIUS,
    width: float = 1,
) -> None:
    """Draw a rounded rectangle whose border lies inside `area`."""
    inset = width / 2 if border else 0
    with smooth(painter):
        painter.setPen(QPen(border, width) if border else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(area).adjusted(inset, inset, -inset, -inset), radius, radius)


def draw_text(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    tone: Tone,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """Draw one line, cut to fit, and return the width that it took."""
    painter.setFont(font)
    painter.setPen(ink(tone))
    metrics = QFontMetrics(font)
    fitted = cut_to_fit(text, metrics, area.width())
    place = side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignBottom
    painter.drawText(area, place, fitted)
    return metrics.horizontalAdvance(fitted)
