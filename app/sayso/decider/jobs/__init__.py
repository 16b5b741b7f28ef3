"""Every job, by name."""

from sayso.core.errors import NotFound
from sayso.decider.contract import Job
from sayso.decider.jobs.choosing import BrowserClick, RoomRouting, WorkPlace
from sayso.decider.jobs.picking import MemoryRecall, SkillPick, ToolPick
from sayso.decider.jobs.steering import ModelRouting, SteerSplit
from sayso.decider.jobs.watching import NotifyUrgency, RiskCheck, StuckCheck, TaskOutcome

RISK_CHECK = RiskCheck()
STUCK_CHECK = StuckCheck()
TASK_OUTCOME = TaskOutcome()
NOTIFY_URGENCY = NotifyUrgency()
MEMORY_RECALL = MemoryRecall()
ROOM_ROUTING = RoomRouting()
SKILL_PICK = SkillPick()
TOOL_PICK = ToolPick()
STEER_SPLIT = SteerSplit()
WORK_PLACE = WorkPlace()
MODEL_ROUTING = ModelRouting()
BROWSER_CLICK = BrowserClick()

JOBS: dict[str, Job] = {
    job.name: job
    for job in (
        RISK_CHECK,
        STUCK_CHECK,
        TASK_OUTCOME,
        NOTIFY_URGENCY,
        MEMORY_RECALL,
        ROOM_ROUTING,
        SKILL_PICK,
        TOOL_PICK,
        STEER_SPLIT,
        WORK_PLACE,
        MODEL_ROUTING,
        BROWSER_CLICK,
    )
}


def job_named(name: str) -> Job:
    if name not in JOBS:
        raise NotFound(f"there is no job {name[:40]!r}; the jobs are {', '.join(JOBS)}")
    return JOBS[name]
