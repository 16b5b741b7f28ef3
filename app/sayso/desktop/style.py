"""Qt's Fusion style, with outlines that meet WCAG's contrast for controls."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QWidget

from sayso.desktop.theme import Theme

_Part = QStyle.PrimitiveElement
_CORNERS = {_Part.PE_IndicatorCheckBox: 0.0, _Part.PE_IndicatorRadioButton: 100.0}  # Percent.


class _Outlined(QProxyStyle):
    """On a dark palette, Fusion's own unticked boxes and radio buttons cannot be seen."""

    def drawPrimitive(
        self, part: _Part, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        super().drawPrimitive(part, option, painter, widget)
        if part not in _CORNERS:
            return
        state = option.state
        if state & QStyle.StateFlag.State_Enabled and not state & QStyle.StateFlag.State_HasFocus:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Theme(option.palette).muted)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            outline, corner = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), _CORNERS[part]
            painter.drawRoundedRect(outline, corner, corner, Qt.SizeMode.RelativeSize)
            painter.restore()


def mend_style() -> None:
    """A platform's own style is left as it is."""
    if QApplication.style().name() == "fusion":
        QApplication.setStyle(_Outlined("fusion"))
