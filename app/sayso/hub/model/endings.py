"""Judging how a turn ended: finished, finished with a question, or in need of the person."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sayso.core.actions import Step
from sayso.core.credentials import mask_text
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Outcome, Report
from sayso.core.verdicts import Verdict
from sayso.decider import claims
from sayso.decider.backend import BackendFailure
from sayso.decider.closing import closing_question
from sayso.decider.contract import Job
from sayso.decider.decider import Decider, is_on
from sayso.decider.jobs import NOTIFY_URGENCY, TASK_OUTCOME
from sayso.hub.asking.notices import Findings
from sayso.hub.bus import Bus, run_until
from sayso.system.settings_file import SettingsFile

MAX_MODEL_WAIT_SECONDS = 60
_MAX_NOTIFICATION_CHARS = 2_000
_MIN_NEWS_ODDS = 3  # Of "done" against "nothing", which is by far the rarer in training.


@dataclass(frozen=True)
class TurnFacts:
    """What a coding agent did since the person last spoke to it."""

    steps: Sequence[Step]
    is_whole: bool  # No step is missing, and no subagent took any.
    is_tick: bool  # One of its own timers began the turn.


@dataclass(frozen=True)
class Endings:
    decider: Decider
    settings: SettingsFile
    bus: Bus

    async def wait_for_model(self) -> None:
        """Give the embedded model time to download and load, where no bot waits for the verdict."""
        settings = self.settings.current.decision_model
        if settings.backend == "embedded" and is_on(TASK_OUTCOME, settings):
            with suppress(BackendFailure):
                await run_until(self._time_out(), self.decider.prepare(TASK_OUTCOME))

    async def findings(
        self, report: Report, loudness: Loudness = Loudness.NORMAL, turn: TurnFacts | None = None
    ) -> Findings:
        """Whether a `done` really was, and whether good news can arrive with no sound."""
        found, settings = Findings(), self.settings.current.decision_model
        if report.kind is Kind.DONE and report.body.strip() and is_on(TASK_OUTCOME, settings):
            found = await self._outcome(report, turn)
        elif report.kind is Kind.DONE:  # A question is never silent, whatever the switches say.
            found = Findings(question=closing_question(report.body))
        if found.outcome or found.question:
            return found
        if report.kind.may_be_quiet and loudness is Loudness.NORMAL:
            body = report.body[-_MAX_NOTIFICATION_CHARS:]
            # A coding agent's name is that of a folder, which says nothing of the news.
            title = "" if turn else report.bot
            notification = {"kind": report.kind.value, "title": title, "body": body}
            if (await self._decide(NOTIFY_URGENCY, notification=notification)).result == "quiet":
                loudness = Loudness.QUIET
        return replace(found, loudness=loudness)

    async def _outcome(self, report: Report, turn: TurnFacts | None) -> Findings:
        if turn and (contradicted := await asyncio.to_thread(_contradicted, report.body, turn)):
            return contradicted
        steps = turn and [step.to_json() for step in turn.steps]
        verdict = await self._decide(
            TASK_OUTCOME, task=report.task, final_reply=report.body, recent_steps=steps
        )
        question, chances = closing_question(report.body), verdict.probabilities or {}
        if verdict.result == "blocked":
            return Findings(outcome=Outcome(probability=chances["blocked"]), question=question)
        has_news = chances.get("done", 0) >= _MIN_NEWS_ODDS * chances.get("nothing", 0)
        return Findings(question=question, has_news=has_news)

    async def _decide(self, job: Job, **state: object) -> Verdict:
        return await self.decider.decide(job, job.case(state))

    async def _time_out(self) -> None:
        """Ends early when the hub stops."""
        with self.bus.watch("stopping") as watch:
            await watch.wait(0 if self.bus.is_closed else MAX_MODEL_WAIT_SECONDS)


def _contradicted(reply: str, turn: TurnFacts) -> Findings | None:
    steps = [step.to_json() for step in turn.steps]
    if not (found := claims.contradiction(reply, steps, is_whole=turn.is_whole)):
        return None
    shown = () if found.step is None else (turn.steps[found.step].masked(),)
    return Findings(outcome=Outcome(probability=1, claim=mask_text(found.claim)), steps=shown)
