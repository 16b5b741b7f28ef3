"""The frame that every page of Settings has."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from sayso.desktop.panels import section_label, title_label
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Label, column, row, scrolling

_FIELD_WIDTH_LINES = 15.0


class Page(QWidget):
    """A title and a line about it, over parts that scroll."""

    title: str

    def lay_out(self, about: str, *parts: QWidget | QLayout, corner: QWidget | None = None) -> None:
        heading = row(title_label(self.title), None, *filter(None, [corner]))
        top = column(heading, Label(about, "muted", wrap=True), spacing=3)
        body = column(top, *parts, None, spacing=16, margin=PAGE_MARGIN)
        self.setLayout(column(scrolling(body)))


def section(title: str, *parts: QWidget | QLayout) -> QLayout:
    return column(section_label(title), *parts, spacing=7)


def sized(field: QWidget, line_heights: float = _FIELD_WIDTH_LINES) -> QWidget:
    """Give a field a width that grows with the system's font."""
    field.setFixedWidth(round(line_heights * field.fontMetrics().height()))
    return field


def order_tabs(*tops: QWidget) -> None:
    """Make Tab follow the layout, whatever order the controls were made in."""
    controls = [control for top in tops for control in _controls(top)]
    for before, after in pairwise(controls):
        QWidget.setTabOrder(before, after)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _controls(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from _controls(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _controls(part.layout())
