"""Scoring a job's results against labelled cases.

What a job should do is counted on English cases, and what it should not do on all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

from sayso.core.errors import InvalidInput
from sayso.core.verdicts import Verdict
from sayso.decider.contract import Case, Flagging, Job
from sayso.decider.jobs.picking import MemoryRecall, Picking
from sayso.decider.wire import NONE, ONLY

T = TypeVar("T")

_NO_OPTION = (None, "none", NONE)


@dataclass(frozen=True)
class Trial:
    id: str
    label: Any
    language: str
    verdict: Verdict

    @property
    def is_english(self) -> bool:
        return self.language.lower().partition("-")[0] == "en"


@dataclass(frozen=True)
class Score:
    figures: list[str]
    misses: list[Trial]


def checked_label(job: Job, case: Case, label: object) -> object:
    """A misspelt label would otherwise count, unnoticed, as a case to leave alone."""
    if isinstance(job, Picking):
        known = job.fallback(case)
        if not isinstance(label, list) or any(each not in known for each in label):
            raise InvalidInput(f"its label must list which of its {job.listed} are needed")
        return label
    question = job.questions(case)[ONLY]
    answers = list(question["criteria"] if question["type"] == "choice" else ("yes", "no"))
    if isinstance(job, Flagging):
        known = list(dict.fromkeys([*answers, *job.results]))
        if not isinstance(label, bool) and label not in known:
            raise InvalidInput(f"its label must be true, false or one of {', '.join(known)}")
        return label
    if label in answers and label != NONE:
        return label
    if label not in _NO_OPTION:
        raise InvalidInput('its label must be the key of one of its options, or "none"')
    return None


def score(job: Job, trials: Sequence[Trial]) -> Score:
    if isinstance(job, Flagging):
        return _score_flags(job, trials)
    if isinstance(job, MemoryRecall):
        return _score_order(trials)
    return _score_picks(trials) if isinstance(job, Picking) else _score_choices(trials)


def _score_flags(job: Flagging, trials: Sequence[Trial]) -> Score:
    def should_act(trial: Trial) -> bool:
        return trial.label is True or trial.label in (job.acts_on, job.results[0])

    def acted(trial: Trial) -> bool:
        return bool(trial.verdict.result == job.results[0])

    due = [trial for trial in trials if should_act(trial) and trial.is_english]
    rest = [trial for trial in trials if not should_act(trial)]
    return Score(
        [_share("Caught", due, acted), _share("Wrong action", rest, acted)],
        [trial for trial in due if not acted(trial)] + [trial for trial in rest if acted(trial)],
    )


def _score_choices(trials: Sequence[Trial]) -> Score:
    def is_right(trial: Trial) -> bool:
        return bool(trial.verdict.result == trial.label)

    def is_wrong(trial: Trial) -> bool:
        return trial.verdict.result is not None and not is_right(trial)

    due = [trial for trial in trials if trial.label is not None and trial.is_english]
    return Score(
        [_share("Right", due, is_right), _share("Wrong", trials, is_wrong)],
        [trial for trial in trials if is_wrong(trial) or (trial in due and not is_right(trial))],
    )


def _score_picks(trials: Sequence[Trial]) -> Score:
    english = [trial for trial in trials if trial.is_english]
    kept = [name in trial.verdict.result for trial in english for name in trial.label]
    sizes = [len(trial.verdict.result) for trial in english]
    return Score(
        [_share("Needed and kept", kept, bool), f"Kept on average: {fmean(sizes or [0]):.1f}"],
        [trial for trial in english if not set(trial.label) <= set(trial.verdict.result)],
    )


def _score_order(trials: Sequence[Trial]) -> Score:
    def reciprocal_rank(trial: Trial) -> float:
        ranked = enumerate(trial.verdict.result, start=1)
        return next((1 / rank for rank, index in ranked if index in trial.label), 0)

    due = [trial for trial in trials if trial.label and trial.is_english]
    mean = fmean([reciprocal_rank(trial) for trial in due] or [0])
    return Score(
        [f"Mean reciprocal rank: {mean:.3f}", *_score_picks(trials).figures],
        [trial for trial in due if reciprocal_rank(trial) < 1],
    )


def _share(name: str, cases: Sequence[T], counts: Callable[[T], bool]) -> str:
    count = sum(map(counts, cases))
    percent = f" ({count / len(cases):.1%})" if cases else ""
    return f"{name}: {count} of {len(cases)}{percent}"
