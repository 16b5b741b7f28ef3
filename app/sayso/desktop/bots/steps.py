"""An agent's tool calls, in words."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtWidgets import QHBoxLayout

from sayso.core.bots.roster import RecentStep, StepStatus
from sayso.core.bots.steps import in_words
from sayso.desktop.inbox.lines import card_line, code_label
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.widgets import Elided, ShortLabel, Tone

_LOOKS: dict[StepStatus, tuple[Mark, Tone, str]] = {
    "running": (Mark.DOT, "muted", "running"),
    "ok": (Mark.CHECK, "good", ""),
    "failed": (Mark.CROSS, "danger", "failed"),
    "not-run": (Mark.CROSS, "warning", "not run"),
}


def step_lines(steps: Sequence[RecentStep], project: str | None) -> list[QHBoxLayout]:
    """One line for each step, or for a step that was made several times in a row."""
    alike = groupby(steps, key=lambda step: (step.tool, step.gist, step.status))
    return [step_line(*step, project, len(list(group))) for step, group in alike]


def step_line(
    tool: str, gist: str, status: StepStatus, project: str | None, times: int
) -> QHBoxLayout:
    mark, tone, spoken = _LOOKS[status]
    verb, target = in_words(tool, gist, project)
    words = [ShortLabel(verb)] if verb and target else []
    last = code_label(target) if target else Elided(verb)
    aside = " ".join(filter(None, (spoken, f"×{times}" * (times > 1))))
    return card_line(MarkLabel(mark, tone, spoken or "done"), *words, last, aside=aside)
