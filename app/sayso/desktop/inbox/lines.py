"""Lines that the detail of a request and of an agent are both made of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLayout, QWidget

from sayso.core.text import one_line, reveal
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.style import CONTROL_PADDING
from sayso.desktop.theme import fixed_font
from sayso.desktop.widgets import (
    MIN_TEXT_WIDTH,
    Elided,
    Label,
    Paragraph,
    ShortLabel,
    Tone,
    holding,
    row,
)


def marked_line(mark: Mark, text: str, tone: Tone) -> QHBoxLayout:
    """A sentence after a mark, so that its colour is never the only sign."""
    line = row(sign := MarkLabel(mark, tone), Paragraph(reveal(text), tone), spacing=7)
    line.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
    return line


def card_line(*parts: QWidget, aside: str = "", tone: Tone = "muted") -> QHBoxLayout:
    """A row for a Card. The last part takes the spare width, and `aside` stands at the end."""
    line = row(*parts, *([ShortLabel(one_line(aside, 70), tone)] if aside else []), spacing=10)
    line.setStretch(len(parts) - 1, 1)
    parts[-1].setMinimumWidth(MIN_TEXT_WIDTH)
    return line


def code_label(text: str, tone: Tone = "plain") -> Elided:
    label = Elided(reveal(text[:1_000]).replace("\n", " "), tone)
    label.setFont(fixed_font())
    return label


def labelled(*lines: tuple[str, QWidget | QLayout], are_controls: bool = False) -> QWidget:
    """Names in one column, and what each stands for in the next."""
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(12 if are_controls else 7)
    grid.setColumnStretch(1, 1)
    for index, (name, content) in enumerate(lines):
        (label := Label(name, "muted")).setContentsMargins(0, CONTROL_PADDING * are_controls, 0, 0)
        grid.addWidget(label, index, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(content if isinstance(content, QWidget) else holding(content), index, 1)
    return holding(grid)
