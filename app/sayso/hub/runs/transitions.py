"""How each event of a coding agent changes the record of its run. Nothing here does I/O."""

from datetime import datetime

from sayso.agents import patches
from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    Happening,
    Interrupted,
    PermissionAsked,
    PromptShown,
    Replied,
    RunEnded,
    RunStarted,
    SubagentEnded,
    SubagentStarted,
    TurnEnded,
    TurnStarted,
)
from sayso.core.actions import ToolCall
from sayso.core.bots.record import Edit, Phase, RunRecord, TerminalPrompt
from sayso.core.bots.roster import RecentStep, StepStatus
from sayso.core.bots.steps import as_batch, gist_of, step_of
from sayso.core.permits.permissions import key_of


def edit_for(what: Happening, now: datetime) -> Edit:
    """The edit that the event makes. It keeps no call's input or output, which may be huge."""
    match what:
        case CallProposed(call=call):
            subagent, step = call.subagent, step_of(call, "running", now)
            return lambda record: _calling(record, subagent, now).with_step(step)
        case PermissionAsked(call=call):
            subagent = call.subagent
            return lambda record: _calling(record, subagent, now)
        case CallsEnded():
            return _calls_ended(what.results, now)
        case SubagentStarted() | SubagentEnded():
            return lambda record: _after(record, what, now)
    return lambda record: _after(record.without_prompts(_is_about_no_call), what, now)


def prompt_opened(call: ToolCall, now: datetime, *, is_asked_in_sayso: bool) -> Edit:
    """The agent's own prompt about this call stands until the agent is seen to move on."""
    prompt = TerminalPrompt(
        text=gist_of(call.input) or call.tool,
        since=now,
        call_id=call.id,
        fingerprint=call.fingerprint,
        subagent=call.subagent,
        is_asked_in_sayso=is_asked_in_sayso,
    )
    closed = prompt_closed(call)
    return lambda record: closed(record).with_prompt(prompt)


def prompt_closed(call: ToolCall) -> Edit:
    fingerprint, call_id = call.fingerprint, call.id
    return lambda record: record.without_prompts(lambda each: each.is_about(fingerprint, call_id))


def prompt_left(call: ToolCall) -> Edit:
    """Sayso's request about this call has ended with no answer, so only the terminal asks."""
    fingerprint, call_id, left = call.fingerprint, call.id, {"is_asked_in_sayso": False}
    return lambda record: record.replace(
        prompts=tuple(
            each.model_copy(update=left) if each.is_about(fingerprint, call_id) else each
            for each in record.prompts
        )
    )


def _after(record: RunRecord, what: Happening, now: datetime) -> RunRecord:
    if isinstance(what, RunStarted | TurnStarted | TurnEnded):
        record = record.without_prompts(lambda prompt: prompt.subagent is None)
    match what:
        case RunStarted() if record.phase is Phase.GONE:
            return record.rest(now)
        case TurnStarted():
            return _turn_started(record, what, now)
        case PromptShown():
            return record.with_prompt(TerminalPrompt(text=gist_of(what.text), since=now))
        case Replied():
            return record.with_said("agent", what.text)
        case SubagentStarted():
            return record.with_subagent(what.id, what.type, now)
        case SubagentEnded():
            return record.without_subagent(what.id)
        case TurnEnded():
            return _turn_ended(record, what, now)
        case Interrupted():
            return _rested(record, now)
        case RunEnded():
            return record.leave(now)
    return record


def _is_about_no_call(prompt: TerminalPrompt) -> bool:
    """Nothing will tell of such a prompt's answer, so the agent's own next event ends it."""
    return prompt.fingerprint is None


def _turn_started(record: RunRecord, started: TurnStarted, now: datetime) -> RunRecord:
    record = record.replace(turn_count=record.turn_count + 1, reported_turn=None)
    if started.continues:
        return record.resume(now)
    record = record.begin(started.prompt, now).replace(continuations=0, expired_hold=None)
    return record.with_said("person", started.prompt) if started.by_person else record


def _calling(record: RunRecord, subagent: str | None, now: datetime) -> RunRecord:
    # While Sayso still asks, a further call may be one that was sent with the first.
    record = record.without_prompts(
        lambda prompt: (
            (_is_about_no_call(prompt) and not subagent)
            or (prompt.subagent == subagent and not prompt.is_asked_in_sayso)
        )
    )
    if subagent:
        return record.with_subagent(subagent, None, now)
    # Some agents begin a turn with no word of a prompt.
    return record.resume(now).replace(reported_turn=None)


def _calls_ended(results: tuple[CallResult, ...], now: datetime) -> Edit:
    edits = [_call_ended(each, step_of(each.call, _status(each), now)) for each in results]
    ids = {each.call.id for each in results if each.call.id}
    is_own = any(each.call.subagent is None for each in results)
    is_interrupted = any(each.interrupted for each in results)

    def edit(record: RunRecord) -> RunRecord:
        if is_own:
            record = record.without_prompts(_is_about_no_call)
        for each in edits:
            record = each(record)
        record = record.replace(steps=as_batch(record.steps, ids))
        return _rested(record, now) if is_interrupted else record

    return edit


def _call_ended(result: CallResult, step: RecentStep) -> Edit:
    closed, answers = prompt_closed(result.call), result.answers
    files = _edited_files(result.call) if step.status == "ok" else []

    def edit(record: RunRecord) -> RunRecord:
        for question, answer in answers:
            record = record.with_said("agent", question, is_mid_turn=True)
            record = record.with_said("person", answer, is_mid_turn=True)
        return closed(record).with_step(step).with_changed_files(files)

    return edit


def _status(ended: CallResult) -> StepStatus:
    return "not-run" if not ended.ran else "failed" if ended.failed else "ok"


def _edited_files(call: ToolCall) -> list[str]:
    match call.input:
        case {"patch": str(patch)}:
            return patches.files_in(patch)
    kind, _, path = key_of(call, "").partition(":")
    return [path] if kind == "edit" else []


def _turn_ended(record: RunRecord, ended: TurnEnded, now: datetime) -> RunRecord:
    if ended.scheduled or not ended.failed:  # A failure lists no timers, yet they still fire.
        record = record.with_timers(ended.scheduled)
    if record.has_reported(ended.id):
        return _rested(record, now)
    if not ended.failed:
        record = record.with_said("agent", ended.reply)
    if ended.still_working:
        return record.resume(now)
    return _rested(record, now).replace(reported_turn=ended.id or "")


def _rested(record: RunRecord, now: datetime) -> RunRecord:
    return record if record.phase is Phase.GONE else record.rest(now).without_subagents()
