"""The jobs that the child process answers. To add one, write a function and list it in JOBS."""

from collections.abc import Callable, Mapping
from typing import Any

from sayso.decider.language.clicks import browser_click
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.endings import task_outcome
from sayso.decider.language.picks import skill_pick, tool_pick
from sayso.decider.language.places import work_place
from sayso.decider.language.recall import memory_recall
from sayso.decider.language.rooms import room_routing
from sayso.decider.language.steering import steer_split
from sayso.decider.language.urgency import notify_urgency
from sayso.decider.language.weight import model_routing

State = Mapping[str, Any]
Job = Callable[[Encoder, State], dict[str, float]]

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
