"""One story, told by each real CLI through the real hook and MCP server."""

from contextlib import closing

import pytest

from sayso.agents.connection_status import State, statuses
from sayso.core.agents import Heard
from tests.support.agents import ALL, Droid, Kimi, output_of
from tests.support.mock_models import shell, text
from tests.support.repositories import Diverged


@pytest.fixture(params=ALL, ids=lambda kind: kind.name)
def agent(request, home, hub):
    with closing(request.param(home)) as agent:
        agent.connect()
        yield agent


def state_of(agent, hub):
    heard = [Heard.model_validate(each) for each in hub.bot.get("/v1/agents").json()]
    found = statuses(hub.home.paths, heard)
    return next(each.state for each in found if each.agent.name == agent.name)


def test_it_passes_is_denied_is_allowed_asks_and_ends_in_one_notice(home, hub, agent):
    origin = Diverged(home, agent.project, "main", "draft")
    (agent.project / "listed.txt").touch()
    question = {"id": "db", "prompt": "Which database?", "options": ["SQLite", "PostgreSQL"]}
    agent.model.add(
        shell("ls"),
        shell("git push --force origin main"),
        shell("git push --force origin main draft"),
        *agent.own_tool("ask_person", {"title": "Choose", "questions": [question]}),
        text("That was all."),
    )
    assert state_of(agent, hub) is State.UNHEARD
    process = agent.headless(*agent.UNASKED)
    assert agent.has_asked_model()

    denied = hub.opened()
    assert agent.model.saw("listed.txt")
    assert denied["action"]["text"] == "git push --force origin main"
    assert (denied["risk"]["held"], denied["hides_prompt"]) == (True, False)
    hub.answer(denied, "no", note="Take the draft along.")

    allowed = hub.opened(2)
    assert agent.model.saw("Take the draft along")
    assert origin.heads() == ["original", "original"]
    hub.answer(allowed, note="Tell the team.")

    asked = hub.opened(3)
    assert agent.model.saw("Tell the team.") == (not isinstance(agent, Kimi))
    assert origin.heads() == ["rewritten", "rewritten"]
    hub.answer(asked, {"db": ["SQLite"]}, note="Keep it small.")

    assert "That was all." in output_of(process)
    assert agent.model.saw("Keep it small.")
    hub.posted()
    hub.settle()
    (notice,) = hub.person.get("/v1/inbox").json()["notices"]
    reply, _, copies = notice["body"].partition("\n\n")
    assert (notice["kind"], reply, "sayso undo" in copies) == ("done", "That was all.", True)
    assert notice["task"] == (None if isinstance(agent, Droid) else "go")  # `exec` does not say.
    items = (denied, allowed, asked, notice)
    assert {each["bot"] for each in items} == {f"{agent.title} · shop-api"}
    assert {each["run"] for each in items} - {notice["run"]} == (
        {None} if isinstance(agent, Kimi) else set()  # It tells an MCP server nothing of the run.
    )
    history = hub.person.get("/v1/requests", params={"all": 1}).json()
    assert [each["remark"] for each in history] == [None] * 3
    assert state_of(agent, hub) is State.CONNECTED
