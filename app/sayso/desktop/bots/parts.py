"""What the views of a run and of a room are both made of."""

from datetime import UTC, datetime

from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from sayso.core.durations import roughly
from sayso.core.text import one_line, reveal
from sayso.desktop.widgets import Elided, Label, Paragraph, Tone, column, emphasised, holding, row


def age(since: datetime) -> str:
    return roughly((datetime.now(UTC) - since).total_seconds())


def section(title: str, *parts: QWidget | QVBoxLayout, spacing: int = 6) -> QVBoxLayout:
    heading = Label(title, "muted")
    heading.setFont(emphasised(heading.font(), 0.9))
    return column(heading, *parts, spacing=spacing)


def said(from_bot: str | None, at: datetime, text: str, fate: str, tone: Tone) -> QVBoxLayout:
    """A message: whose it is, its words, and what became of it."""
    bot_of = Label("You" if from_bot is None else f"Bot: {one_line(from_bot, 40)}")
    bot_of.setFont(emphasised(bot_of.font()))
    when = Label(f"{at.astimezone():%H:%M}", "muted")
    head = row(bot_of, when, Elided(one_line(fate, 400), tone), spacing=10)
    head.setStretch(2, 1)
    return column(head, Paragraph(reveal(text)), spacing=2)


class Body(QScrollArea):
    """It keeps its place as its content is replaced, or stays at the end if it was there."""

    def __init__(self, name: str, *, starts_at_end: bool = False) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self._wanted: int | None = None if starts_at_end else 0  # None is the end.
        self.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._keep_place)

    def fill(self, *parts: QWidget | QVBoxLayout) -> None:
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(content := holding(column(*parts, None, spacing=18)))
        content.setAutoFillBackground(False)
        content.setContentsMargins(0, 0, 6, 0)  # Clear of the scroll bar.
        self._keep_place()

    def turn_to_end(self) -> None:
        self._wanted = None
        self._keep_place()

    def _on_scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._wanted = None if bar.sliderPosition() >= bar.maximum() else bar.sliderPosition()

    def _keep_place(self) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.maximum() if self._wanted is None else self._wanted)
