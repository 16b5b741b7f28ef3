"""Small widgets that every window uses. None of them ever reads text as markup."""

import html
import math
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextOption,
)
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from sayso.core.text import capitalised
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.theme import CARD_RADIUS, theme

Tone = Literal["plain", "muted", "good", "warning", "danger"]

W = TypeVar("W", bound=QWidget)

GUARD_MS = 700
MIN_TEXT_WIDTH = 60

_ROLES = {"good": Role.ADDED, "warning": Role.NUMBER, "danger": Role.REMOVED}


def ink(tone: Tone) -> QColor:
    if tone in _ROLES:
        return theme().ink(_ROLES[tone])
    return QColor(theme().muted if tone == "muted" else theme().text)  # A copy, to change freely.


def emphasised(font: QFont, scale: float = 1.0) -> QFont:
    bold = QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    if scale != 1:
        bold.setPointSizeF(font.pointSizeF() * scale)
    return bold


def smaller(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.92)
    return small


def cut_to_fit(text: str, metrics: QFontMetrics, width: int) -> str:
    """Text that ends with a path is cut in its middle, so that the file's name stays."""
    ends_with_path = any(slash in text.rpartition(" ")[2] for slash in "/\\")
    mode = Qt.TextElideMode.ElideMiddle if ends_with_path else Qt.TextElideMode.ElideRight
    return metrics.elidedText(text, mode, width)


def literal(text: str) -> str:
    """For buttons, tabs and menus, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def named(name: str, widget: W) -> W:
    """Give a control with no label of its own a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def use_paper(window: QWidget) -> None:
    """Give a window the theme's `paper` as its ground."""
    window.setBackgroundRole(QPalette.ColorRole.Base)
    window.setAutoFillBackground(True)


def row(*parts: QWidget | QLayout | None, spacing: int = 8) -> QHBoxLayout:
    """Side by side; None is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, parts, spacing)
    return layout


def column(*parts: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def _fill(
    layout: QHBoxLayout | QVBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    area.viewport().setAutoFillBackground(False)
    if inner := area.widget():
        inner.setAutoFillBackground(False)
    return area


class Label(QLabel):
    """Plain text in a tone that stays readable when the system's palette changes."""

    def __init__(self, text: str = "", tone: Tone = "plain", *, wrap: bool = False) -> None:
        super().__init__()
        self._tone = tone
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setForegroundRole(QPalette.ColorRole.WindowText)
        self.setWordWrap(wrap)
        self.say(text, tone)

    def say(self, text: str, tone: Tone | None = None) -> None:
        self.setText(text)
        if tone:
            self._tone = tone
            self._paint_in_tone()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_in_tone()
        super().changeEvent(event)

    def _paint_in_tone(self) -> None:
        if self.palette().color(QPalette.ColorRole.WindowText) != (colour := ink(self._tone)):
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, colour)
            self.setPalette(palette)


class Elided(Label):
    """One line, cut to fit, with the whole in its tooltip."""

    def __init__(self, text: str = "", tone: Tone = "plain") -> None:
        super().__init__(text, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, text: str, tone: Tone | None = None) -> None:
        super().say(text, tone)
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = cut_to_fit(self.text(), self.fontMetrics(), self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class ShortLabel(Elided):
    """As wide as its text, and cut only where its line has too little room."""

    def __init__(self, text: str, tone: Tone = "plain") -> None:
        super().__init__(text, tone)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(1, 0)  # Qt rounds the text's width down.

    def minimumSizeHint(self) -> QSize:
        whole = self.sizeHint()
        return QSize(min(whole.width(), MIN_TEXT_WIDTH), whole.height())


class Paragraph(QTextEdit):
    """A bot's text in full: selectable, as tall as it needs, and broken inside long words."""

    def __init__(self, text: str, tone: Tone = "plain") -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._tone = tone
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.setPlainText(text)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._paint_in_tone()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_in_tone()
        super().changeEvent(event)

    def _fit(self) -> None:
        if height := math.ceil(self.document().size().height()):
            self.setFixedHeight(height + 2 * self.frameWidth())

    def _paint_in_tone(self) -> None:
        if self.palette().color(QPalette.ColorRole.Text) != (colour := ink(self._tone)):
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Text, colour)
            self.setPalette(palette)


class Banner(QFrame):
    """A line that asks for attention. It takes no room while it has nothing to say."""

    def __init__(self, radius: int = CARD_RADIUS) -> None:
        super().__init__()
        self._radius = radius
        self._label = Label(wrap=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._tone: Tone = "plain"
        self.setLayout(layout := column(self._label))
        layout.setContentsMargins(12, 8, 12, 8)
        self.hide()

    @property
    def text(self) -> str:
        return self._label.text()

    def say(self, text: str | None, tone: Tone = "warning") -> None:
        self._tone = tone
        self._label.say(capitalised(text or ""))
        self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        wash = ink(self._tone)
        wash.setAlphaF(0.12)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(wash)
            painter.drawRoundedRect(self.rect(), self._radius, self._radius)


class Empty(QWidget):
    """What an empty list shows: that it is empty, and what to do next."""

    def __init__(self, title: str, advice: str) -> None:
        super().__init__()
        heading, text = self._labels = Label(title), Label(advice, "muted", wrap=True)
        heading.setFont(emphasised(heading.font(), 1.25))
        for label in (heading, text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, heading, text, None, margin=40))

    def say(self, title: str, advice: str) -> None:
        for label, text in zip(self._labels, (title, advice), strict=True):
            label.say(text)


class InputGuard(QObject):
    """Up for a moment after what is shown changes, so that a click meant for before misses."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, singleShot=True, interval=GUARD_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.changed)

    @property
    def is_up(self) -> bool:
        return self._timer.isActive()

    def raise_(self) -> None:
        self._timer.start()
        self.changed.emit()
