"""The checks of a bot at work: the risk of each call, and whether its steps go in circles."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from sayso.agents import AGENTS
from sayso.core.actions import Risk, Step, ToolCall
from sayso.core.bots.record import RunRecord
from sayso.core.callers import Caller
from sayso.core.kinds import Kind
from sayso.core.notices import Notice, Report
from sayso.core.text import one_line, plural
from sayso.core.verdicts import Verdict
from sayso.decider import loops, risk
from sayso.decider.contract import Job
from sayso.decider.decider import Decider, is_on
from sayso.decider.jobs import RISK_CHECK, STUCK_CHECK
from sayso.decider.risk.actions import Action
from sayso.hub.asking.notices import Findings, Notices
from sayso.hub.runs.turn_state import TurnState
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from sayso.system.threads import in_daemon_thread


class Checks:
    def __init__(
        self, decider: Decider, notices: Notices, settings: SettingsFile, protected: Sequence[Path]
    ) -> None:
        self._decider = decider
        self._notices = notices
        self._settings = settings
        self._protected = protected
        self._agent_settings = [file for each in AGENTS.values() for file in each.settings_files()]

    @property
    def is_risk_check_on(self) -> bool:
        return is_on(RISK_CHECK, self._settings.current.decision_model)

    async def risk_of(self, call: ToolCall, task: str | None, folder: str | None) -> Risk | None:
        """None when nothing is known. A call that touches Sayso is held whatever the switches."""
        action = {"tool": call.tool, "input": call.input}
        tampering = await in_daemon_thread(self.tampering, call, folder)
        verdict = await self._decide(RISK_CHECK, action=action, task=task)
        held = verdict.result == "hold"
        reason = one_line(verdict.reason or "", 300) or None
        if tampering and held and reason:  # The worst of `rm -rf ~` is not that hooks go too.
            return tampering.model_copy(update={"reason": f"{reason}; {tampering.reason}"})
        if tampering or verdict.probabilities is None:
            return tampering
        if held:
            return Risk(level="high", reason=reason or "it may do lasting harm", held=True)
        level: Literal["low", "medium"] = "low" if verdict.probabilities["low"] >= 0.5 else "medium"
        return Risk(level=level, reason=reason)

    async def check_steps(
        self, caller: Caller, record: RunRecord, turn: TurnState, steps: Sequence[Step]
    ) -> Notice | None:
        """Post a `stuck` notice if the turn goes in circles, and none was posted for it yet."""
        if turn.is_stuck or not is_on(STUCK_CHECK, self._settings.current.decision_model):
            return None
        known = [step.to_json() for step in steps]
        if not (repeated := await asyncio.to_thread(loops.repeated_steps, known)):
            return None
        earlier, recent = known[: -STUCK_CHECK.max_steps], known[-STUCK_CHECK.max_steps :]
        verdict = await self._decide(
            STUCK_CHECK, recent_steps=recent, earlier_steps=earlier, task=record.task
        )
        if verdict.result != "stuck" or turn.is_stuck:
            return None
        turn.is_stuck = True
        shown = tuple(steps[index].masked() for index in repeated)
        last = shown[-1]
        body = f"{plural(len(shown), 'step')} went in circles: {last.tool} {one_line(last.input)}"
        report = Report(
            bot=record.bot, kind=Kind.STUCK, body=body, run=record.run, task=record.task
        )
        notice, _ = await asyncio.to_thread(
            self._notices.post, caller, report, Findings(steps=shown)
        )
        return notice

    async def _decide(self, job: Job, **state: object) -> Verdict:
        return await self._decider.decide(job, job.case(state))

    def reading_copies(self, call: ToolCall, folder: str) -> Risk | None:
        """The one check of a call that only reads."""
        how = risk.reading_copies(call.input, protected=self._protected, cwd=folder)
        return Risk(level="high", reason=how, held=True, tampers=True) if how else None

    def tampering(
        self, call: ToolCall, folder: str | None, actions: Sequence[Action] | None = None
    ) -> Risk | None:
        how = risk.tampering(
            call.tool,
            call.input,
            protected=self._protected,
            agent_settings=self._agent_settings,
            cwd=folder or None,
            actions=actions,
        )
        return (
            Risk(level="high", reason=one_line(how, 300), held=True, tampers=True) if how else None
        )


def protected_paths(paths: Paths, database: Path | None) -> list[Path]:
    return list(dict.fromkeys([paths.config, paths.data, *([database] if database else [])]))
