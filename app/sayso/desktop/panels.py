"""What pages are laid out with: titles, cards, bars and the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from sayso.desktop.painting import draw_box, smooth
from sayso.desktop.theme import CARD_RADIUS, theme
from sayso.desktop.widgets import Label, Tone, column, emphasised, ink, row

TITLE_SCALE = 1.42


def title_label(text: str = "") -> Label:
    label = Label(text)
    label.setFont(emphasised(label.font(), TITLE_SCALE))
    return label


def section_label(text: str) -> Label:
    label = Label(text, "muted")
    label.setFont(emphasised(label.font(), 0.92))
    return label


def strong_label(text: str = "", tone: Tone = "plain") -> Label:
    label = Label(text, tone)
    label.setFont(emphasised(label.font()))
    return label


def setting_row(name: str, explanation: str | QWidget, *controls: QWidget) -> QHBoxLayout:
    """A row for a Card: a name over its explanation, and controls at the far end."""
    words = column(strong_label(name), spacing=2)
    if isinstance(explanation, QWidget):
        words.addWidget(explanation)
    elif explanation:
        words.addWidget(Label(explanation, "muted", wrap=True))
    line = row(words, *controls, spacing=12)
    line.setStretch(0, 1)
    return line


class Card(QWidget):
    """Rows in a rounded frame, with a line between them. `tint` colours the first row."""

    def __init__(
        self, *rows: QWidget | QLayout, tint: Tone | None = None, padding: int = 9
    ) -> None:
        super().__init__()
        self.rows: list[QWidget] = []
        self._tint = tint
        self._padding = padding
        self._column = column(spacing=1, margin=1)
        self.setLayout(self._column)
        for each in rows:
            self.add_row(each)

    def add_row(self, content: QWidget | QLayout, *, is_padded: bool = True) -> QWidget:
        """Returns the row. Hiding it also hides its line."""
        holder = QWidget()
        holder.setLayout(layout := column(content))
        if is_padded:
            layout.setContentsMargins(13, self._padding, 13, self._padding)
        self._column.addWidget(holder)
        self.rows.append(holder)
        return holder

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = [each for each in self.rows if not each.isHidden()]
        with QPainter(self) as painter:
            if self._tint and shown:
                outline = QPainterPath()
                outline.addRoundedRect(self.rect(), CARD_RADIUS, CARD_RADIUS)
                with smooth(painter):
                    painter.setClipRect(0, 0, self.width(), shown[0].geometry().bottom() + 1)
                    painter.fillPath(outline, _tint(self._tint))
            for each in shown[1:]:
                painter.fillRect(1, each.y() - 1, self.width() - 2, 1, theme().hairline)
            draw_box(painter, self.rect(), None, theme().hairline, radius=CARD_RADIUS)


def _tint(tone: Tone) -> QColor:
    colour = ink(tone)
    return QColor(colour.red(), colour.green(), colour.blue(), 18)


class Shaded(QWidget):
    """A rounded, shaded ground for a command or a quotation."""

    def __init__(self, content: QWidget | QLayout, margin: int = 12) -> None:
        super().__init__()
        self.setLayout(column(content, margin=margin))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_box(painter, self.rect(), theme().shade, radius=CARD_RADIUS)


class Divider(QWidget):
    """A horizontal hairline."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().hairline)


class SideList(QListWidget):
    """A list on the sidebar's ground, whose delegate draws with `draw_row_ground`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setViewportMargins(0, 6, 0, 0)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:  # Of the whole frame, the scroll bar's track too.
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), theme().sidebar)
        return super().event(event)


def draw_row_ground(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """Draw the rounded ground of a selected or hovered row, with a ring for keyboard focus."""
    area, state = option.rect.adjusted(8, 1, -8, -1), option.state
    if state & QStyle.StateFlag.State_Selected:
        draw_box(painter, area, theme().selection)
    elif state & QStyle.StateFlag.State_MouseOver:
        draw_box(painter, area, theme().hover)
    by_keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
    if state & by_keyboard == by_keyboard:
        draw_box(painter, area, None, theme().link)


class Sidebar(SideList):
    """The names of a window's pages. Connect `currentRowChanged` to a QStackedWidget."""

    def __init__(self, name: str, pages: Sequence[str]) -> None:
        super().__init__(name)
        self.setItemDelegate(_PageNamePainter(self))
        self.addItems(list(pages))
        self.setCurrentRow(0)
        self.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, pages)) + 80)


class _PageNamePainter(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(100, option.fontMetrics.height() + 18)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        draw_row_ground(painter, option)
        painter.setPen(theme().text)
        area = option.rect.adjusted(18, 0, -8, 0)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, index.data())
