"""How Qt's own controls are drawn: flat and rounded, in the theme's colours."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QProxyStyle,
    QStyle,
    QStyleHintReturn,
    QStyleOption,
    QStyleOptionComplex,
    QStyleOptionProgressBar,
    QStyleOptionSlider,
    QWidget,
)

from sayso.desktop.marks import Mark, draw_mark
from sayso.desktop.painting import draw_box, smooth
from sayso.desktop.theme import theme

CONTROL_PADDING = 7  # Above and below the text of a button or a field.

_Part = QStyle.PrimitiveElement
_Control = QStyle.ControlElement
_Complex = QStyle.ComplexControl
_State = QStyle.StateFlag
_Contents = QStyle.ContentsType
_Metric = QStyle.PixelMetric

_METRICS = {
    _Metric.PM_ScrollBarExtent: 10,
    _Metric.PM_IndicatorWidth: 16,
    _Metric.PM_IndicatorHeight: 16,
    _Metric.PM_ExclusiveIndicatorWidth: 16,
    _Metric.PM_ExclusiveIndicatorHeight: 16,
    _Metric.PM_CheckBoxLabelSpacing: 8,
    _Metric.PM_RadioButtonLabelSpacing: 8,
    _Metric.PM_TabBarTabShiftVertical: 0,
}
_SIDE_PADDING = {_Contents.CT_PushButton: 28, _Contents.CT_LineEdit: 20, _Contents.CT_ComboBox: 48}
_HINTS = {
    QStyle.StyleHint.SH_UnderlineShortcut: 0,
    QStyle.StyleHint.SH_ComboBox_AllowWheelScrolling: 0,  # Scrolling a page must change nothing.
    QStyle.StyleHint.SH_DialogButtonBox_ButtonsHaveIcons: 0,
    QStyle.StyleHint.SH_EtchDisabledText: 0,
}


def apply_style() -> None:
    QApplication.setStyle(_FlatStyle("fusion"))


class _FlatStyle(QProxyStyle):
    def drawPrimitive(
        self, part: _Part, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        match part:
            case _Part.PE_PanelButtonCommand | _Part.PE_PanelButtonTool:
                _draw_button(painter, option)
            case _Part.PE_PanelLineEdit if _is_framed_field(widget):
                _draw_field(painter, option)
            case _Part.PE_Frame:
                border = theme().link if option.state & _State.State_HasFocus else theme().rule
                draw_box(painter, option.rect, None, border, radius=3)
            case _Part.PE_IndicatorCheckBox | _Part.PE_IndicatorRadioButton:
                _draw_indicator(painter, option, is_round=part == _Part.PE_IndicatorRadioButton)
            case _Part.PE_FrameFocusRect:
                if option.state & _State.State_KeyboardFocusChange:
                    draw_box(painter, option.rect, None, theme().link, radius=4)
            case _Part.PE_FrameTabBarBase:
                pass
            case _:
                super().drawPrimitive(part, option, painter, widget)

    def drawControl(
        self, part: _Control, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        match part:
            case _Control.CE_TabBarTabShape:
                if option.state & _State.State_Selected:
                    pill = option.rect.adjusted(0, 1, 0, -3)
                    draw_box(painter, pill, theme().shade, theme().hairline)
            case _Control.CE_Splitter:
                painter.fillRect(option.rect, theme().hairline)
            case _Control.CE_ProgressBar if isinstance(option, QStyleOptionProgressBar):
                _draw_progress(painter, option)
            case _:
                super().drawControl(part, option, painter, widget)

    def drawComplexControl(
        self,
        part: _Complex,
        option: QStyleOptionComplex,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        match part:
            case _Complex.CC_ComboBox:
                _draw_button(painter, option, is_plain=True)
                end = option.rect.adjusted(option.rect.width() - 28, 0, 0, 0)
                draw_mark(painter, end, Mark.CHEVRON, theme().muted)
            case _Complex.CC_SpinBox:
                _draw_field(painter, option)
            case _Complex.CC_ScrollBar if widget and isinstance(option, QStyleOptionSlider):
                slider = QStyle.SubControl.SC_ScrollBarSlider
                handle = self.subControlRect(part, option, slider, widget).adjusted(2, 2, -2, -2)
                is_used = option.state & (_State.State_MouseOver | _State.State_Sunken)
                draw_box(painter, handle, theme().outline if is_used else theme().rule, radius=3)
            case _:
                super().drawComplexControl(part, option, painter, widget)

    def polish(self, target):  # type: ignore[no-untyped-def]  # Qt has three overloads.
        result = super().polish(target)
        if isinstance(target, QWidget) and target.inherits("QScrollBar"):
            target.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, False)
        return result

    def subElementRect(
        self, part: QStyle.SubElement, option: QStyleOption, widget: QWidget | None = None
    ) -> QRect:
        area = super().subElementRect(part, option, widget)  # type: ignore[arg-type]
        is_text = part == QStyle.SubElement.SE_LineEditContents and _is_framed_field(widget)
        return area.adjusted(7, 0, -7, 0) if is_text else area

    def subControlRect(
        self,
        part: _Complex,
        option: QStyleOptionComplex,
        sub: QStyle.SubControl,
        widget: QWidget | None = None,
    ) -> QRect:
        if part == _Complex.CC_ComboBox and sub == QStyle.SubControl.SC_ComboBoxEditField:
            return option.rect.adjusted(10, 1, -26, -1)
        return super().subControlRect(part, option, sub, widget)  # type: ignore[arg-type]

    def sizeFromContents(
        self, kind: _Contents, option: QStyleOption, size: QSize, widget: QWidget | None = None
    ) -> QSize:
        height = option.fontMetrics.height() + 2 * CONTROL_PADDING
        if kind in _SIDE_PADDING:
            return QSize(size.width() + _SIDE_PADDING[kind], height)
        usual = super().sizeFromContents(kind, option, size, widget)  # type: ignore[arg-type]
        return QSize(usual.width(), height) if kind == _Contents.CT_SpinBox else usual

    def pixelMetric(
        self, metric: _Metric, option: QStyleOption | None = None, widget: QWidget | None = None
    ) -> int:
        if metric in _METRICS:
            return _METRICS[metric]
        return super().pixelMetric(metric, option, widget)

    def styleHint(
        self,
        hint: QStyle.StyleHint,
        option: QStyleOption | None = None,
        widget: QWidget | None = None,
        returned: QStyleHintReturn | None = None,
    ) -> int:
        return _HINTS[hint] if hint in _HINTS else super().styleHint(hint, option, widget, returned)


def _is_framed_field(widget: QWidget | None) -> bool:
    if not isinstance(widget, QLineEdit) or not widget.hasFrame():
        return False
    return not isinstance(widget.parent(), QAbstractSpinBox | QComboBox)


def _draw_button(painter: QPainter, option: QStyleOption, *, is_plain: bool = False) -> None:
    state, colours = option.state, theme()
    is_on = bool(state & _State.State_On) and not is_plain
    is_touched = state & (_State.State_MouseOver | _State.State_Sunken)
    has_ring = state & _State.State_HasFocus and state & _State.State_KeyboardFocusChange
    fill = colours.selection if is_on else colours.shade if is_touched else colours.paper
    with smooth(painter, is_enabled=bool(state & _State.State_Enabled)):
        draw_box(painter, option.rect, fill, colours.link if is_on or has_ring else colours.rule)


def _draw_field(painter: QPainter, option: QStyleOption) -> None:
    has_focus = option.state & _State.State_HasFocus
    with smooth(painter, is_enabled=bool(option.state & _State.State_Enabled)):
        border = theme().link if has_focus else theme().rule
        draw_box(painter, option.rect, theme().paper, border, width=1.5 if has_focus else 1)


def _draw_indicator(painter: QPainter, option: QStyleOption, *, is_round: bool) -> None:
    area, colours = QRectF(option.rect), theme()
    radius = area.height() / 2 if is_round else 4
    with smooth(painter, is_enabled=bool(option.state & _State.State_Enabled)):
        if option.state & _State.State_On:
            draw_box(painter, area, colours.accent, radius=radius)
            draw_mark(painter, area, Mark.DOT if is_round else Mark.CHECK, colours.on_accent)
        else:
            draw_box(painter, area, colours.paper, colours.outline, radius=radius)


def _draw_progress(painter: QPainter, option: QStyleOptionProgressBar) -> None:
    track = QRectF(0, option.rect.center().y() - 2, option.rect.width(), 6)
    draw_box(painter, track, theme().hairline, radius=3)
    share = (option.progress - option.minimum) / max(option.maximum - option.minimum, 1)
    track.setWidth(track.width() * max(share, 0))
    draw_box(painter, track, theme().accent, radius=3)
