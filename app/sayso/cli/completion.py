"""What the shell may offer for an argument."""


def agent_names() -> list[str]:
    from sayso.agents import AGENTS

    return list(AGENTS)


def job_names() -> list[str]:
    from sayso.decider.jobs import JOBS

    return list(JOBS)
