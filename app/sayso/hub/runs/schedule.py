"""An agent's own timers, such as `/loop`: which turns they begin, and which of those bring news."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayso.agents.events import TurnStarted
from sayso.core.actions import Step
from sayso.core.bots.record import RunRecord
from sayso.core.notices import Report
from sayso.core.wakes import WAKE_OPENING
from sayso.decider.steps import overlap, read_step, without_times, words_of
from sayso.hub.asking.notices import Findings

_MIN_SHARED_WORDS = 0.3  # Of two replies that tell of the same results.


@dataclass(frozen=True)
class Ending:
    """As much of a turn's end as shows whether the next one says anything else."""

    verdict: object
    words: tuple[str, ...]
    results: frozenset[int]
    has_changes: bool
    has_news: bool

    @classmethod
    def of(cls, report: Report, findings: Findings, steps: Sequence[Step]) -> "Ending":
        calls = [read_step(step.to_json()) for step in steps]
        return cls(
            verdict=(report.kind, bool(findings.outcome), bool(findings.question)),
            words=words_of(without_times(report.body[-6_000:].lower())),
            results=frozenset(hash((call.tool, call.text, call.result)) for call in calls),
            has_changes=any(call.changes and not call.failed for call in calls),
            has_news=findings.has_news,
        )

    def repeats(self, earlier: "Ending") -> bool:
        if self.verdict != earlier.verdict:
            return False
        if self.words == earlier.words:
            return True
        if self.has_changes:
            return False
        if not (self.results and earlier.results):
            return not (self.has_news or earlier.has_news)
        says_the_same = overlap(self.words, earlier.words) >= _MIN_SHARED_WORDS
        return self.results <= earlier.results and (says_the_same or not self.has_news)


class Schedule:
    def __init__(self) -> None:
        self.is_tick = False  # A timer began the turn under way.
        self._last: Ending | None = None

    def recognise(self, started: TurnStarted, record: RunRecord) -> TurnStarted:
        """The event, corrected if a timer sent its prompt and the agent did not say so."""
        is_wake = started.continues and WAKE_OPENING in started.prompt[:100]
        self.is_tick = started.is_scheduled or is_wake or record.has_timer_for(started.prompt)
        return replace(started, continues=True, is_scheduled=True) if self.is_tick else started

    def is_repeat(self, ending: Ending) -> bool:
        """Remember the ending, and say whether it only repeats the one before."""
        last, self._last = self._last, ending
        return last is not None and ending.repeats(last)
