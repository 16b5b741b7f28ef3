"""The evidence that is read at a glance: earlier steps' outputs, and spend against ceilings."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar

from sayso.core.evidence import Evidence, Output, Spend
from sayso.core.text import one_line, reveal
from sayso.desktop.inbox.lines import card_line
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import Card
from sayso.desktop.widgets import Elided, ShortLabel, Tone, named, tooltip

_LOOKS: dict[str, tuple[Mark, Tone]] = {
    "ok": (Mark.CHECK, "good"),
    "failed": (Mark.CROSS, "danger"),
    "skipped": (Mark.DASH, "muted"),
    "running": (Mark.DOT, "warning"),
}
_MAX_INLINE_CHARS = 70


def needs_a_tab(output: Output) -> bool:
    """Whether its line cannot show all of it."""
    return reveal(output.value) != one_line(output.value, _MAX_INLINE_CHARS)


class Facts(Card):
    def __init__(self, evidence: Evidence) -> None:
        super().__init__(*map(_output, evidence.outputs), *map(_spend, evidence.spend), padding=7)


def _output(output: Output) -> QHBoxLayout:
    mark, tone = _LOOKS[output.status]
    value = Elided(one_line(output.value, _MAX_INLINE_CHARS), "muted")
    aside = "" if output.status == "ok" else output.status
    sign = MarkLabel(mark, tone, output.status)
    return card_line(sign, _name(output.name), value, aside=aside, tone=tone)


def _spend(spend: Spend) -> QHBoxLayout:
    bar = named(one_line(spend.name), QProgressBar(maximum=1_000, textVisible=False))
    bar.setValue(round(min(spend.amount / spend.ceiling, 1) * 1_000))
    bar.setFixedHeight(10)
    tone: Tone = "danger" if spend.is_over else "muted"
    return card_line(_name(spend.name), bar, aside=spend.shown, tone=tone)


def _name(name: str) -> ShortLabel:
    label = ShortLabel(one_line(name, 30))
    label.setToolTip(tooltip(name))
    return label
