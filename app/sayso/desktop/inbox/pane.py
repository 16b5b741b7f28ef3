"""The frame of whatever is shown beside a list: a heading, a body that scrolls, and controls."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QLayout, QScrollArea, QSizePolicy, QSplitter, QWidget

from sayso.core.text import one_line, reveal
from sayso.desktop.buttons import shows_focus
from sayso.desktop.painting import draw_box
from sayso.desktop.panels import TITLE_SCALE, Divider
from sayso.desktop.theme import PAGE_MARGIN, theme
from sayso.desktop.widgets import (
    Elided,
    Label,
    Paragraph,
    column,
    emphasised,
    holding,
    named,
    row,
    tooltip,
    use_paper,
)

_MAX_LARGE_HEADLINE_CHARS = 140
_LIST_WIDTH = 310
_MIN_BODY_WIDTH = 440


class Pane(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._source = Elided(tone="muted")
        self.status = Label(tone="muted")
        self.headline = Paragraph("")
        self._body = content = column(self.headline, spacing=14)
        content.addStretch(1)
        self.footer = column()

        heading = row(self._source, self.status, spacing=12)
        heading.setStretch(0, 1)
        heading.setContentsMargins(PAGE_MARGIN, 18, PAGE_MARGIN, 8)
        content.setContentsMargins(PAGE_MARGIN, 0, PAGE_MARGIN, 18)
        self.scroller = named(name, _Scroller(widgetResizable=True))
        self.scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setMinimumWidth(_MIN_BODY_WIDTH)
        self.scroller.setWidget(page := holding(content))
        # One wide part must not push the ends of all the others out of sight.
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for ground in (page, self.scroller.viewport()):
            ground.setAutoFillBackground(False)
        self.footer.setContentsMargins(PAGE_MARGIN, 12, PAGE_MARGIN, 12)
        self.controls = holding(column(Divider(), self.footer, spacing=0))
        self.setLayout(column(heading, self.scroller, self.controls, spacing=0))

    def add(self, part: QWidget | QLayout) -> None:
        """Put it at the end of the body. One that can use spare height gets it."""
        if isinstance(part, QLayout):
            self._body.insertLayout(self._body.count() - 1, part)
            return
        can_grow = part.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Expanding
        self._body.insertWidget(self._body.count() - 1, part, 100 * can_grow)

    def set_source(self, *parts: str | None, folder: str | None = None) -> None:
        self._source.say(" · ".join(one_line(part, 200) for part in parts if part))
        if folder:
            self._source.setToolTip(tooltip(folder))

    def set_headline(self, text: str) -> None:
        if (shown := reveal(text)) != self.headline.toPlainText():
            scale = TITLE_SCALE if len(text) <= _MAX_LARGE_HEADLINE_CHARS else 1
            self.headline.setFont(emphasised(self.font(), scale))
            self.headline.setPlainText(shown)


class _Scroller(QScrollArea):
    """It takes the focus so that the keyboard can scroll it, and then shows a ring."""

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if shows_focus(self):
            with QPainter(self.viewport()) as painter:
                draw_box(painter, self.viewport().rect().adjusted(6, 0, -6, -6), None, theme().link)


class PaneDialog(QDialog):
    """A Pane in a window of its own, which is deleted when it closes."""

    def __init__(self, title: str, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.pane = Pane(name)
        self.setWindowTitle(title)
        use_paper(self)
        self.setLayout(column(self.pane))
        self.resize(620, 440)
        self.finished.connect(self.deleteLater)


class Slot(QWidget):
    """A place in a page whose content is replaced. It takes no room while it is empty."""

    def __init__(self, spacing: int = 14) -> None:
        super().__init__()
        self._spacing = spacing
        self._content: QWidget | None = None
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def fill(self, *parts: QWidget | QLayout) -> None:
        if self._content:
            self._content.setParent(None)
            self._content.deleteLater()
        self._content = holding(column(*parts, spacing=self._spacing))
        self._layout.addWidget(self._content)
        self._content.show()
        self.setVisible(bool(parts))


def side_by_side(side: QWidget, detail: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(side)
    splitter.addWidget(detail)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([_LIST_WIDTH, 2 * _LIST_WIDTH])
    return splitter
