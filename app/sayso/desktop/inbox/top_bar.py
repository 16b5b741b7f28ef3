"""The bar at the top of the main window: its pages, whether Sayso guards, and its menu."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QTabBar, QWidget

from sayso.desktop.buttons import MarkButton, shows_focus
from sayso.desktop.key_lock import HOW_TO_UNLOCK
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.painting import draw_box
from sayso.desktop.theme import theme
from sayso.desktop.widgets import Elided, Label, Tone, emphasised, named, row, tooltip

_CONFIRMATION_MS = 4_000


class TopBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tabs = named("Pages", _PageTabs(drawBase=False, expanding=False))
        self.confirmation = Elided(tone="muted")
        self.confirmation.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hub_choice = named("Whose hub to show", QComboBox())
        self.hub_choice.addItems(["This computer", "Team hub"])
        self._sign, self.status = MarkLabel(Mark.DOT), Label()
        self.menu_button = MarkButton(Mark.GEAR, "Menu")
        status = row(self._sign, self.status, spacing=3)
        parts = (self.tabs, self.confirmation, self.hub_choice, status, self.menu_button)
        self.setLayout(layout := row(*parts, spacing=14))
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 6, 10, 7)
        self._forget = QTimer(self, singleShot=True, interval=_CONFIRMATION_MS)
        self._forget.timeout.connect(lambda: self.confirmation.say(""))

    def show_status(self, text: str, tone: Tone, why: str | None) -> None:
        self.status.say(text, tone)
        self.status.setToolTip(tooltip(why) if why else "")
        self.status.setAccessibleDescription(why or "")
        self._sign.show_mark(Mark.DOT if tone in ("good", "muted") else Mark.TRIANGLE, tone)

    def confirm(self, text: str) -> None:
        """Say for a moment what the person has just done."""
        self.confirmation.say(text)
        self._forget.start()

    def show_key_lock(self, is_locked: bool) -> None:
        """Here it moves nothing as it goes, so the click that unlocks still hits its button."""
        self._forget.stop()
        self.confirmation.say(HOW_TO_UNLOCK if is_locked else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().sidebar)
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme().hairline)


class _PageTabs(QTabBar):
    def tabSizeHint(self, index: int) -> QSize:
        metrics = QFontMetrics(emphasised(self.font()))
        return QSize(metrics.horizontalAdvance(self.tabText(index)) + 26, metrics.height() + 12)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            for index in range(self.count()):
                area, is_current = self.tabRect(index), index == self.currentIndex()
                if is_current:
                    border = colours.link if shows_focus(self) else colours.hairline
                    draw_box(painter, area, colours.paper, border)
                painter.setFont(emphasised(self.font()) if is_current else self.font())
                painter.setPen(colours.text if is_current else colours.muted)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
