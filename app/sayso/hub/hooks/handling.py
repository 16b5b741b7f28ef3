"""What the hub does with each event that a coding agent's hook reports."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache, partial
from pathlib import Path

from sayso.agents.agent import Agent, Reply
from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    HookEvent,
    Idling,
    Interrupted,
    PermissionAsked,
    RunEnded,
    SubagentEnded,
    TurnEnded,
    TurnStarted,
)
from sayso.agents.installing import IDLE_SECONDS
from sayso.core.actions import Step
from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.errors import Unavailable
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Report
from sayso.core.text import clip, clip_middle, one_line
from sayso.hub.asking.requests import Requests
from sayso.hub.bots.messages import Messages
from sayso.hub.bots.roster import Roster
from sayso.hub.bots.runs import Runs
from sayso.hub.chores import Chores
from sayso.hub.hooks.hearing import Hearing
from sayso.hub.hooks.holding import Holder
from sayso.hub.hooks.scene import HookLine, Scene
from sayso.hub.hooks.turns import Turn, Turns
from sayso.hub.ledger import Ledger
from sayso.hub.model.watching import Watcher
from sayso.hub.permits.gate import Gate
from sayso.hub.racing import unless
from sayso.hub.recall.briefing import Briefing
from sayso.hub.wakes.rousing import Rouser
from sayso.system.paths import project_of

# After a shorter turn the person is most likely still looking at the terminal.
_SHORT_TURN = timedelta(seconds=30)
_LONGEST_TASK = 2_000
_LONGEST_REPLY = 50_000


@dataclass(frozen=True)
class Hooks:
    ledger: Ledger
    chores: Chores
    turns: Turns
    requests: Requests
    runs: Runs
    watcher: Watcher
    holder: Holder
    gate: Gate
    roster: Roster
    messages: Messages
    briefing: Briefing
    rouser: Rouser

    @property
    def hearing(self) -> Hearing:
        return self.holder.hearing

    async def handle(self, caller: Caller, agent: Agent, event: HookEvent, line: HookLine) -> Reply:
        """The agent waits for this, so what cannot change the reply is left to a chore."""
        if isinstance(event.what, CallsEnded):  # Never before a call, whose check has a deadline.
            await self.chores.let_catch_up()
        run = caller.run or event.run
        project = _project(event.folder, line)
        bot, turn = _bot_name(agent.title, project), self.turns.of(caller.person, run)
        scene = Scene(caller, agent, bot, run, event.folder, project, line.origin, turn)
        self.hearing.notice(scene, event.what)
        if isinstance(event.what, TurnEnded):
            return await self._on_turn_ended(scene, event.what)
        self.roster.heard(scene, event.what)
        match event.what:
            case CallProposed() | PermissionAsked() as asked if line.is_resumed:
                judge = partial(self.gate.judge, scene, asked.call, only_reads=asked.only_reads)
                return await self.holder.resume(scene, asked, line, judge)
            case CallProposed() as proposed:
                return await self._on_call_proposed(scene, proposed, line)
            case PermissionAsked() as asked:
                return await self._on_permission_asked(scene, asked, line)
            case CallsEnded() as ended:
                return await self._on_calls_ended(scene, ended)
            case TurnStarted() as started:
                return await self._on_turn_started(scene, started)
            case SubagentEnded() as subagent:
                self._wind_up(scene, subagent.id)
            case Interrupted():
                self._wind_up(scene, None)
                self.chores.queue(self.runs.turn_paused, scene)
            case Idling():
                await self._on_idling(scene, line)
            case RunEnded():
                turn.dismiss_idler()
                self.turns.forget(caller.person, run)
                self.chores.queue(self.requests.turn_ended, caller.person, run, None)
                self.chores.queue(self.runs.conversation_closed, scene)
        return None

    async def _on_call_proposed(self, scene: Scene, asked: CallProposed, line: HookLine) -> Reply:
        pending = scene.turn.propose(asked.call)
        if refusal := await self.messages.refusal(scene.caller.person, scene.run):
            return scene.agent.deny(asked, refusal)
        judgement = await self.gate.judge(scene, asked.call, only_reads=asked.only_reads)
        if judgement.refusal:
            return scene.agent.deny(asked, judgement.refusal)
        pending.risk = judgement.risk
        if not (pending.risk and pending.risk.held):
            return scene.agent.let_pass(asked, scene.run)
        if asked.can_prompt:
            # The prompt comes back as a permission request: one question, shown in both places.
            return scene.agent.prompt(f"Sayso: {pending.risk.shown}")
        return await self.holder.ask(scene, asked, asked.call, pending, line)

    async def _on_permission_asked(
        self, scene: Scene, asked: PermissionAsked, line: HookLine
    ) -> Reply:
        call, pending = scene.turn.claim(asked.call)
        if pending.approval is not None:
            return scene.agent.allow(asked, pending.approval)
        if pending.risk is None:
            judgement = await self.gate.judge(scene, call, only_reads=asked.only_reads)
            if judgement.refusal:
                return scene.agent.deny(asked, judgement.refusal)
            pending.risk = judgement.risk and judgement.risk.model_copy(update={"held": False})
        if await self.gate.allows(scene, call, pending.risk):
            return scene.agent.allow(asked, None)
        return await self.holder.ask(scene, asked, call, pending, line)

    async def _on_calls_ended(self, scene: Scene, ended: CallsEnded) -> Reply:
        caller, turn, reply = scene.caller, scene.turn, None
        for each in ended.results:
            if not each.ran and turn.has_finished(each.call):
                continue
            pending = turn.finish(each.call)
            if pending is None or pending.was_asked:
                overtake = self.requests.call_ended
                self.chores.queue(overtake, caller.person, scene.run, each.call, ran=each.ran)
            if each.interrupted:
                self.roster.heard(scene, Interrupted())
                turn.forget_steps(each.call.subagent)
                self.chores.queue(self.runs.turn_paused, scene)
            elif each.ran:
                reply = await self._words_after(scene, each, pending.note if pending else "")
            if each.result is not None:
                step = Step.of(each.call.tool, each.call.input, each.result)
                steps = turn.add_step(step, each.call.subagent)
                self.chores.start(
                    self.watcher.check_steps(caller, scene.bot, scene.run, turn, steps)
                )
        return reply

    async def _words_after(self, scene: Scene, ended: CallResult, note: str) -> Reply:
        words = [f"The person allowed this, in Sayso. Their note: {note}"] if note else []
        person, is_main = scene.caller.person, ended.call.subagent is None
        if is_main and (hints := await self.messages.hints(person, scene.run)):
            scene.turn.start_over()
            words.append(hints)
        return scene.agent.tell(ended, "\n\n".join(words)) if words else None

    async def _on_turn_started(self, scene: Scene, started: TurnStarted) -> Reply:
        turn, task = scene.turn, clip_middle(started.prompt, _LONGEST_TASK)
        if not started.continues:
            turn.begin(task, self.ledger.now())
        elif turn.has_ended:
            turn.begin(turn.task, self.ledger.now())
        stored_task = turn.task and mask_text(turn.task)
        self.chores.queue(self.runs.turn_started, scene, stored_task)
        if not started.continues and (text := await self.briefing.for_prompt(scene, task)):
            return scene.agent.brief(text)
        return None

    async def _on_turn_ended(self, scene: Scene, ended: TurnEnded) -> Reply:
        person, turn = scene.caller.person, scene.turn
        can_go_on = ended.can_go_on and not ended.failed
        sequel = await self.messages.sequel(person, scene.run) if can_go_on else None
        self.roster.heard(scene, replace(ended, still_working=True) if sequel else ended)
        self._wind_up(scene, None)
        if sequel:
            turn.start_over()
            return scene.agent.keep_going(sequel)
        if ended.still_working:
            self.chores.queue(self.runs.turn_paused, scene)
            return None
        if turn.has_ended and turn.end_id == ended.id:
            return None
        report = Report(
            bot=scene.bot,
            kind=Kind.FAILED if ended.failed else Kind.DONE,
            body=clip_middle(ended.reply, _LONGEST_REPLY),
            run=scene.run,
            task=turn.task and mask_text(turn.task),
        )
        self.chores.start(self._report(scene, report, self._loudness(turn)))
        turn.end(ended.id)
        return None

    def _wind_up(self, scene: Scene, subagent: str | None) -> None:
        self.chores.queue(self.requests.turn_ended, scene.caller.person, scene.run, subagent)
        scene.turn.forget_steps(subagent)

    async def _on_idling(self, scene: Scene, line: HookLine) -> None:
        dismissed = scene.turn.dismiss_idler()  # Each turn's end brings a new one.
        await line.hold(IDLE_SECONDS, IDLE_SECONDS, None)
        if text := await unless(dismissed.wait(), self.rouser.idle(scene, line)):
            await line.wake(scene.agent.as_prompt(text))
        elif self.ledger.bus.is_closed:
            raise Unavailable("the hub is stopping")  # With no last word, the hook comes back.

    def _loudness(self, turn: Turn) -> Loudness:
        was_short = turn.started_at and self.ledger.now() - turn.started_at < _SHORT_TURN
        return Loudness.UNSHOWN if was_short else Loudness.NORMAL

    async def _report(self, scene: Scene, report: Report, loudness: Loudness) -> None:
        findings = await self.watcher.findings(report, loudness)
        await self.chores.in_order(self.runs.turn_ended, scene, report, findings)


def _project(folder: str, line: HookLine) -> str:
    if line.origin.machine is None:
        return _local_project(folder)
    root = line.git_root
    return root if root and folder.startswith((f"{root}/", f"{root}\\")) else folder


@lru_cache(maxsize=256)
def _local_project(folder: str) -> str:
    return folder and str(project_of(Path(folder)))


def _bot_name(agent: str, project: str) -> str:
    """Such as "Claude Code · shop-api"."""
    name = one_line(Path(project.replace("\\", "/")).name)
    return clip(f"{agent} · {name}", 200) if name else agent
