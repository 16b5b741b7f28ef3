"""A small bar chart, with one group of bars for each day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from sayso.desktop.theme import theme
from sayso.desktop.widgets import ink


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float]


class DayChart(QWidget):
    """The first series is filled and the second outlined, so that no colour tells them apart."""

    def __init__(
        self, days: Sequence[date], series: Sequence[Series], written: Callable[[float], str]
    ) -> None:
        super().__init__(mouseTracking=True)
        self._days, self._series, self._written = days, series, written
        self._top = max(max(each.values) for each in series)
        self.setFixedHeight(7 * self.fontMetrics().height())
        self.setAccessibleName(" and ".join(each.name for each in series) + " by day")
        self.setAccessibleDescription("; ".join(map(self._told, range(len(days)))))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().x() / self.width() * len(self._days))
        if 0 <= index < len(self._days):
            QToolTip.showText(event.globalPosition().toPoint(), self._told(index), self)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        plot = QRectF(self.rect()).adjusted(0, line + 2, 0, -line - 4)
        step = plot.width() / len(self._days)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme().hairline)
            painter.drawLine(plot.topLeft(), plot.topRight())
            painter.drawLine(plot.bottomLeft(), plot.bottomRight())
            painter.setPen(ink("muted"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignTop, self._written(self._top))
            for index, day in enumerate(self._days):
                slot = QRectF(index * step, plot.top(), step, plot.height())
                painter.setPen(ink("muted"))
                under = QRectF(slot.left(), slot.bottom() + 4, step, line)
                painter.drawText(under, Qt.AlignmentFlag.AlignCenter, str(day.day))
                self._paint_bars(painter, slot.adjusted(0.16 * step, 0, -0.16 * step, 0), index)

    def _paint_bars(self, painter: QPainter, slot: QRectF, index: int) -> None:
        accent = theme().accent
        width = slot.width() / len(self._series)
        for place, series in enumerate(self._series):
            if value := series.values[index]:
                height = max(slot.height() * value / self._top, 2)
                painter.setPen(accent)
                painter.setBrush(QColor(Qt.GlobalColor.transparent) if place else accent)
                left, top = slot.left() + place * width + 1, slot.bottom() - height
                painter.drawRoundedRect(QRectF(left, top, width - 2, height), 1.5, 1.5)

    def _told(self, index: int) -> str:
        values = (f"{each.name} {self._written(each.values[index])}" for each in self._series)
        return f"{self._days[index]:%a %d %b}: {', '.join(values)}"
