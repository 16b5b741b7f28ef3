"""Prompts and wakes in the real Codex, Gemini CLI and OpenCode, each in its own way."""

from contextlib import closing

import pytest

from tests.support.agents import Codex, Gemini, OpenCode, output_of
from tests.support.mock_models import shell, text, tool
from tests.support.waiting import eventually

NOTES = "See whether CI passed; $(touch injected) stays text"
WAITS_AND_WAKES = (
    tool("set_wake", {"at": "in 20m", "notes": NOTES}),
    text("I will look again later."),
    text("CI is green."),
)


@pytest.fixture
def agent(request, home, hub, monkeypatch):
    with closing(request.param(home)) as agent:
        agent.connect()
        agent.lend_environment(monkeypatch)
        yield agent


def using(*kinds):
    return pytest.mark.parametrize("agent", kinds, ids=lambda kind: kind.name, indirect=True)


def made(agent):
    return sorted(path.name for path in agent.project.iterdir())


def check_wake(hub, agent, nth=1, alerts=0):
    hub.event("run.ended", 2 * nth - 1)
    turns = len(agent.model.turns)
    (wake,) = hub.person.get("/v1/wakes").json()
    hub.person.post(f"/v1/wakes/{wake['id']}/run")
    assert agent.has_asked_model(turns + 1)
    notice = hub.posted(nth + alerts)
    assert (notice["kind"], notice["body"], notice["run"]) == ("done", "CI is green.", wake["task"])
    last_turn = str(agent.model.turns[-1].body)
    assert NOTES in last_turn
    assert "I will look again later." in last_turn  # It is the same conversation.
    assert "injected" not in made(agent)
    eventually(lambda: hub.person.get("/v1/wakes").json() == [])


@using(Codex)
def test_the_auto_review_of_codex_answers_its_own_prompt(hub, agent):
    outside = {"sandbox_permissions": "require_escalated", "justification": "It writes."}
    agent.model.add(shell("touch a", **outside), text('{"outcome": "allow"}'), text("Done."))
    reviewed = ("-c", 'approvals_reviewer="auto_review"', "--dangerously-bypass-hook-trust")
    output_of(agent.headless(*reviewed))
    assert (made(agent), hub.posted()["body"]) == (["a"], "Done.")
    assert hub.person.get("/v1/requests?all=1").json() == []


@using(Codex)
def test_codex_is_trusted_by_the_person_asks_in_either_place_and_is_woken(hub, agent):
    outside = {"sandbox_permissions": "require_escalated", "justification": "It writes."}
    agent.model.add(*(shell(f"touch {name}", **outside) for name in "abc"), *WAITS_AND_WAKES)
    terminal = agent.terminal()
    terminal.shows("Hooks need review")
    assert hub.bot.get("/v1/agents").json() == []
    terminal.choose("2", "› 2. Trust all")

    hub.answer(hub.opened())
    hub.answer(hub.opened(2), "no", note="Not that one.")
    left = hub.opened(3)
    assert agent.model.saw("Not that one.")
    assert "Would you like to run" not in terminal.screen
    hub.person.post(f"/v1/requests/{left['id']}/withdraw")  # "Answer in terminal"
    terminal.shows("Would you like to run")
    assert made(agent) == ["a"]
    terminal.press("y")

    check_wake(hub, agent)
    terminal.shows("CI is green.")
    assert made(agent) == ["a", "c"]

    # Its daemon outlives the terminal. The conversation is woken there, and once that has gone.
    for nth, end in enumerate((terminal.close, agent.end_leftovers), 2):
        agent.model.add(*WAITS_AND_WAKES)
        output_of(agent.start("queue", "--resume", f"--thread={left['run']}", "--message=again"))
        hub.event("run.ended", 2 * nth - 1)
        end()
        check_wake(hub, agent, nth)


@using(Codex)
def test_no_rule_lets_codex_out_of_its_sandbox(hub, agent):
    hub.person.post("/v1/rules", json={"effect": "allow", "key": "shell:touch", "is_prefix": True})
    outside = {"sandbox_permissions": "require_escalated"}
    agent.model.add(
        shell("touch a", justification="It writes.", **outside), shell("touch b", **outside)
    )
    agent.terminal("--dangerously-bypass-hook-trust")
    for nth in (1, 2):  # The second gives no reason, so only Codex's rollout file tells.
        request = hub.opened(nth)
        assert (request["leaves_sandbox"], request["permission"]) == (True, None)
        hub.answer(request, "no")
    assert made(agent) == []


@using(Gemini)
def test_gemini_cli_alerts_until_its_prompt_is_answered_and_is_resumed_once_closed(hub, agent):
    # Sayso's own tool comes first, and must not prompt.
    agent.model.add(tool("list_actions"), shell("touch a"), *WAITS_AND_WAKES)
    terminal = agent.terminal()
    terminal.shows("Allow once")
    alert = hub.posted()
    assert alert["body"] == "Waits for you in its terminal: touch a"
    assert hub.waiting() == []
    terminal.press("Enter")
    terminal.shows("I will look again later.")
    hub.event("run.ended")
    assert (hub.person.get("/v1/inbox").json()["notices"], made(agent)) == ([], ["a"])

    terminal.close()
    agent.end_leftovers()
    check_wake(hub, agent, alerts=1)


@using(OpenCode)
def test_opencode_asks_in_both_places_and_is_woken_open_or_closed(hub, agent):
    options = [{"label": name, "description": ""} for name in ("SQLite", "PostgreSQL")]
    question = {"question": "Which database?", "header": "Database", "options": options}
    agent.model.add(
        *(shell(f"touch asked-{name}") for name in "abc"),
        tool("question", {"questions": [question]}),
        *WAITS_AND_WAKES,
    )
    terminal = agent.terminal()
    terminal.shows("Permission required")
    hub.answer(hub.opened())
    hub.answer(hub.opened(2), "no", note="Not that one.")
    overtaken = hub.opened(3)
    assert agent.model.saw("Not that one.")
    terminal.shows("touch asked-c")
    terminal.shows("Permission required")
    terminal.press("Enter")
    assert hub.ended(overtaken)["status"] == "withdrawn"
    asked = hub.opened(4)
    hub.answer(asked, {asked["questions"][0]["id"]: ["PostgreSQL"]})

    check_wake(hub, agent)
    terminal.shows("CI is green.")
    assert agent.model.saw('"Which database?"="PostgreSQL"')
    assert made(agent) == ["asked-a", "asked-c"]

    agent.model.add(*WAITS_AND_WAKES)
    terminal.press("once more")
    terminal.shows("once more")
    terminal.press("Enter")
    hub.event("run.ended", 3)
    terminal.close()
    agent.end_leftovers()
    check_wake(hub, agent, 2)
