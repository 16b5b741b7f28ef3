"""Every job, by name."""

from sayso.core.errors import NotFound
from sayso.decider.contract import Job
from sayso.decider.jobs.watching import NotifyUrgency, RiskCheck, StuckCheck, TaskOutcome

RISK_CHECK = RiskCheck()
STUCK_CHECK = StuckCheck()
TASK_OUTCOME = TaskOutcome()
NOTIFY_URGENCY = NotifyUrgency()

JOBS: dict[str, Job] = {
    job.name: job for job in (RISK_CHECK, STUCK_CHECK, TASK_OUTCOME, NOTIFY_URGENCY)
}


def job_named(name: str) -> Job:
    if name not in JOBS:
        raise NotFound(f"there is no job {name[:40]!r}; the jobs are {', '.join(JOBS)}")
    return JOBS[name]
