"""The jobs that the child process answers. To add one, write a function and list it in JOBS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sayso.decider.language.clicks import browser_click
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import require_english
from sayso.decider.language.features import Probe, Reading, read
from sayso.decider.language.head import Head
from sayso.decider.language.passages import passages
from sayso.decider.language.picks import skill_pick, tool_pick
from sayso.decider.language.places import work_place
from sayso.decider.language.recall import memory_recall
from sayso.decider.language.rooms import room_routing
from sayso.decider.language.steering import steer_split
from sayso.decider.language.weight import model_routing
from sayso.system.resources import resource

State = Mapping[str, Any]
Job = Callable[[Encoder, State], dict[str, float]]

_MAX_CHARS = 6000


@dataclass(frozen=True, slots=True)
class Reader:
    """How a job reads its text. `max_passages` keeps the longest within the job's budget."""

    probes: tuple[str, ...]
    max_passages: int

    def read(self, text: str, probe: Probe, task: str = "") -> Reading:
        return read(passages(text, self.max_passages), self.probes, probe, task)


REPLY = Reader(probes=("success", "failed", "cannot"), max_passages=60)
NOTIFICATION = Reader(probes=("urgent", "fine"), max_passages=24)


def task_text(state: State) -> str:
    return str(state.get("task") or "")


def reply_text(state: State) -> str:
    return str(state.get("final_reply") or "")[-_MAX_CHARS:]


def notification_text(state: State) -> str:
    title, body = (str(state["notification"].get(key) or "") for key in ("title", "body"))
    # "Claude Code · shop-api" names the bot and says nothing of the news.
    if "·" in title or not title:
        return body[-_MAX_CHARS:]
    return f"{title[:200]}: {body[-_MAX_CHARS:]}"


def task_outcome(encoder: Encoder, state: State) -> dict[str, float]:
    text = reply_text(state)
    if not text.strip():
        return {"done": 1 / 3, "blocked": 1 / 3, "nothing": 1 / 3}
    require_english(text, encoder.pieces)
    reading = REPLY.read(text, encoder.probe, task_text(state))
    blocked = _head("blocked").probability(reading)
    nothing = (1 - blocked) * _head("nothing").probability(reading)
    return {"done": max(1 - blocked - nothing, 0), "blocked": blocked, "nothing": nothing}


def notify_urgency(encoder: Encoder, state: State) -> dict[str, float]:
    text = notification_text(state)
    if not any(map(str.isalpha, text)):
        return {"urgent": 0.5, "later": 0.5}
    require_english(text, encoder.pieces)
    urgent = _head("urgent").probability(NOTIFICATION.read(text, encoder.probe))
    return {"urgent": urgent, "later": 1 - urgent}


JOBS: dict[str, Job] = {
    "taskOutcome": task_outcome,
    "notifyUrgency": notify_urgency,
    "steerSplit": steer_split,
    "workPlace": work_place,
    "modelRouting": model_routing,
    "skillPick": skill_pick,
    "toolPick": tool_pick,
    "roomRouting": room_routing,
    "browserClick": browser_click,
}
RERANKER_JOBS = {"memoryRecall": memory_recall}


@cache
def _head(name: str) -> Head:
    return Head.load(resource("model") / f"{name}.json")
