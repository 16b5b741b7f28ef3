"""Read recorded sessions of coding agents as the hub would have heard them.

docs/embedded-model.md gives the files' format and their sources. None of their text is kept.
"""

import gzip
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayso.agents import AGENTS
from sayso.agents.events import CallsEnded, Happening, TurnStarted
from sayso.core.actions import Step
from sayso.hub.runs.step_history import StepHistory, step_of

Event = dict[str, Any]


@dataclass(frozen=True)
class Moment:
    """The end of a call or of a turn, with what led up to it since the person last spoke."""

    source: str
    turn: Event  # The prompt.
    task: str
    steps: list[Step]
    stop: Event | None = None
    is_paused: bool = False  # The stop left background work that then woke the agent.


def labels_in(folder: Path) -> dict[str, Event]:
    lines = (folder / "labels.jsonl").read_bytes().splitlines()
    return {label["id"]: label for label in map(json.loads, lines)}


def moments_in(folder: Path) -> Iterator[Moment]:
    with gzip.open(folder / "sessions.jsonl.gz") as lines:
        for session in map(json.loads, lines):
            yield from _moments(session["source"], session["events"])


def _moments(source: str, events: list[Event]) -> Iterator[Moment]:
    history, task = StepHistory(), ""
    turn: Event = {}
    batches = itertools.groupby(events, lambda event: event.get("batch", event["id"]))
    groups = [list(group) for _, group in batches]
    for group, following in zip(groups, [*groups[1:], [{}]], strict=True):
        event = group[0]
        if event["type"] == "prompt":
            turn, started = event, _heard("UserPromptSubmit", prompt=event["text"])
            if isinstance(started, TurnStarted) and not started.continues:
                task = started.prompt
                history.clear()
        elif event["type"] == "stop":
            is_paused = following[0].get("text", "").startswith("<task-notification>")
            yield Moment(source, turn, task, history.steps, event, is_paused)
        else:
            for step in filter(None, map(_step, group)):
                history.add(step)
                yield Moment(source, turn, task, history.steps)
            history.end_batch()


def _step(call: Event) -> Step | None:
    use, result = {"tool_name": call["tool"], "tool_input": call["input"]}, call["result"]
    if not call["failed"]:
        ended = _heard("PostToolUse", **use, tool_response=result)
    elif str(result).startswith("<tool_use_error>"):
        ended = _heard("PostToolBatch", tool_calls=[use | {"tool_response": result}])
    else:
        ended = _heard("PostToolUseFailure", **use, error=result)
    assert isinstance(ended, CallsEnded)
    return None if ended.results[0].result is None else step_of(ended.results[0])


def _heard(name: str, **fields: object) -> Happening | None:
    event = AGENTS["claude-code"].read(
        {"session_id": "recorded", "hook_event_name": name, **fields}, {}
    )
    return event and event.what
