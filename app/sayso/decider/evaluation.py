"""Scoring a job's results against labelled cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.core.errors import InvalidInput
from sayso.core.verdicts import Verdict
from sayso.decider.contract import Case, Flagging, Job
from sayso.decider.wire import ONLY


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


def check_label(job: Job, case: Case, label: object) -> None:
    """A misspelt label would otherwise count, unnoticed, as a case to leave alone."""
    assert isinstance(job, Flagging)
    question = job.questions(case)[ONLY]
    answers = question["criteria"] if question["type"] == "choice" else ("yes", "no")
    known = list(dict.fromkeys([*answers, *job.results]))
    if not isinstance(label, bool) and label not in known:
        raise InvalidInput(f"its label must be true, false or one of {', '.join(known)}")


def score(job: Job, trials: Sequence[Trial]) -> Score:
    """What it should do is counted on English cases; what it should not, on all."""
    assert isinstance(job, Flagging)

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


def _share(name: str, trials: Sequence[Trial], counts: Callable[[Trial], bool]) -> str:
    count = sum(map(counts, trials))
    percent = f" ({count / len(trials):.1%})" if trials else ""
    return f"{name}: {count} of {len(trials)}{percent}"
