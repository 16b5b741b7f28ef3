"""The evidence that is read at a glance: earlier steps' outputs, and spend against ceilings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from sayso.core.evidence import Evidence, Output, Spend
from sayso.core.text import one_line, reveal
from sayso.desktop.widgets import Elided, Label, Tone, named, row, tooltip

_STATUS: dict[str, tuple[str, Tone]] = {
    "ok": ("✓", "good"),
    "failed": ("✕ failed", "danger"),
    "skipped": ("– skipped", "muted"),
    "running": ("… running", "warning"),
}
_MAX_INLINE_CHARS = 70


def needs_a_tab(output: Output) -> bool:
    """Whether its line cannot show all of it."""
    return reveal(output.value) != one_line(output.value, _MAX_INLINE_CHARS)


class Facts(QWidget):
    def __init__(self, evidence: Evidence) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        for output in evidence.outputs:
            self._add_output(output)
        for spend in evidence.spend:
            self._add_spend(spend)

    def _add_output(self, output: Output) -> None:
        line = row(
            Label(*_STATUS[output.status]), Elided(one_line(output.value, _MAX_INLINE_CHARS))
        )
        line.setStretch(1, 1)
        self._grid.addLayout(line, self._add_name(output.name), 1)

    def _add_spend(self, spend: Spend) -> None:
        bar = named(one_line(spend.name), QProgressBar(maximum=1_000, textVisible=False))
        bar.setValue(round(min(spend.amount / spend.ceiling, 1) * 1_000))
        bar.setFixedSize(180, 10)
        line = row(bar, Elided(one_line(spend.shown), "danger" if spend.is_over else "plain"))
        line.setAlignment(bar, Qt.AlignmentFlag.AlignVCenter)
        line.setStretch(1, 1)
        self._grid.addLayout(line, self._add_name(spend.name), 1)

    def _add_name(self, name: str) -> int:
        label, index = Label(one_line(name, 30), "muted"), self._grid.count() // 2
        label.setToolTip(tooltip(name))
        self._grid.addWidget(label, index, 0)
        return index
