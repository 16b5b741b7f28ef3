"""For testing a turn's start: a scripted decision model, and folders of skills."""

from contextlib import closing, contextmanager

from tests.support.systemone import SystemOneServer

TURN_JOBS = ("memoryRecall", "skillPick", "toolPick", "workPlace", "modelRouting")
SKILLS = {
    "pdf": "Fill in, merge and split PDF files.",
    "release": "Cut a release: the changelog, the tag and the upload.",
    "sql": "Write and tune SQL queries.",
}


@contextmanager
def scripted_judge(home, monkeypatch, jobs=TURN_JOBS):
    """The hosted backend, with `jobs` on. It says no to each entry that a test does not name."""
    with closing(SystemOneServer()) as server:
        server.yes = {"": 0.01}
        monkeypatch.setenv("TYPESAFE_API_KEY", "test-key")
        home.set("decision_model.backend", "typesafe")
        home.set("decision_model.urls.typesafe", server.url)
        home.set("decision_model.jobs", dict.fromkeys(jobs, True) | _WATCHING_OFF)
        yield server


def favour(server, *wordings):
    """Say yes to the entries whose question holds one of `wordings`, to the first most surely."""
    server.yes = {each: 0.95 - nth / 100 for nth, each in enumerate(wordings)} | {"": 0.01}


def write_skills(folder, skills=SKILLS):
    for name, description in skills.items():
        (folder / name).mkdir(parents=True)
        text = f"---\nname: {name}\ndescription: {description}\n---\nThe steps.\n"
        (folder / name / "SKILL.md").write_text(text)
    return folder


_WATCHING_OFF = dict.fromkeys(("riskCheck", "stuckCheck", "taskOutcome", "notifyUrgency"), False)
