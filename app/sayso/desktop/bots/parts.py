"""What the views of an agent and of a room are both made of."""

from datetime import datetime

from PySide6.QtWidgets import QVBoxLayout

from sayso.core.text import one_line, reveal
from sayso.desktop.panels import strong_label
from sayso.desktop.widgets import Elided, Label, Paragraph, Tone, column, row, tooltip


def said(
    from_bot: str | None, at: datetime, text: str, fate: str, tone: Tone, details: str = ""
) -> QVBoxLayout:
    """A message: whose it is, its words, and what became of it, with `details` in a tooltip."""
    sender = strong_label("You" if from_bot is None else f"Bot: {one_line(from_bot, 40)}")
    when = Label(f"{at.astimezone():%H:%M}", "muted")
    (outcome := Elided(one_line(fate, 400), tone)).setToolTip(tooltip(details or fate))
    head = row(sender, when, outcome, spacing=10)
    head.setStretch(2, 1)
    return column(head, Paragraph(reveal(text)), spacing=2)
