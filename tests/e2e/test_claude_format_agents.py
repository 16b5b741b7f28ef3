"""Copilot CLI, Droid, Kimi Code, pi and Qwen Code, beyond the story that every agent tells."""

from contextlib import closing
from datetime import datetime

import pytest

from tests.support.agents import Copilot, Droid, Kimi, Pi, Qwen, output_of
from tests.support.mock_models import shell, text
from tests.support.repositories import Diverged
from tests.support.rosters import detail, live, tell
from tests.support.waiting import PATIENCE, eventually

PUSH = "git push --force origin main"


@pytest.fixture
def agent(request, home, hub):
    with closing(request.param(home)) as agent:
        agent.connect()
        yield agent


def each(*kinds):
    return pytest.mark.parametrize("agent", kinds, ids=lambda kind: kind.name, indirect=True)


@pytest.mark.timeout(240)
@each(Copilot, Droid, Kimi, Pi, Qwen)
def test_a_held_call_that_nobody_answers_does_not_run_until_it_is_let_retry(
    home, hub, agent, monkeypatch
):
    origin = Diverged(home, agent.project, "main")
    agent.model.add(shell(PUSH), text("It was held."), shell(PUSH), text("It is pushed."))
    process = agent.headless(*agent.UNASKED)
    assert agent.has_asked_model()
    held = hub.opened()
    if isinstance(agent, Qwen):  # Its limit is short enough to sit out, on the real clock.
        life = datetime.fromisoformat(held["expires_at"]) - datetime.fromisoformat(
            held["created_at"]
        )
        assert 30 < life.total_seconds() <= 45
        process.wait(60 + PATIENCE)
    else:
        hub.clock.skip(minutes=10)
    assert hub.ended(held)["status"] == "expired"
    assert "It was held." in output_of(process)
    assert origin.heads() == ["original"]
    assert hub.posted()["body"] == "It was held."
    if isinstance(agent, Droid):
        return  # It resumes a conversation only with an account.

    agent.lend_environment(monkeypatch)
    eventually(lambda: held["run"] not in live(hub), "the conversation to close")
    assert hub.person.post(f"/v1/requests/{held['id']}/retry").is_success
    assert agent.has_asked_model(4)
    assert agent.model.saw("It may run once now")
    assert origin.heads() == ["rewritten"]
    notice = hub.posted(2)
    assert (notice["run"], notice["body"][:13]) == (held["run"], "It is pushed.")


@each(Copilot, Qwen)
def test_a_prompt_in_the_terminal_needs_the_person_and_a_message_keeps_it_going(home, hub, agent):
    # Qwen asks first and runs the hook for the call afterwards, which must not ask again.
    origin = Diverged(home, agent.project, "main")
    command = PUSH if isinstance(agent, Qwen) else "touch asked.txt"
    agent.model.add(shell(command), text("Made."), text("Noted."))
    terminal = agent.terminal(*agent.ASKING)
    assert agent.has_asked_model()
    (run,) = eventually(
        lambda: [key for key, run in live(hub).items() if run["item"]], "the prompt"
    )
    assert live(hub)[run]["state"] == "waiting-for-you"
    tell(hub, "Push it", to=run, bot="helper")
    tell(hub, "x" * 4_000, to=run, bot="helper")
    tell(hub, "y" * 4_000, to=run, bot="helper")  # Too much for one step.
    if isinstance(agent, Qwen):
        hub.answer(hub.opened())
    else:
        terminal.shows("Yes")
        terminal.press("Enter")
    terminal.shows("Noted.")
    assert origin.heads() == ["rewritten"] or (agent.project / "asked.txt").exists()
    eventually(lambda: live(hub)[run]["doing"] == "Noted.", "the turn's end")
    assert [said["text"] for said in detail(hub, run)["dialogue"] if said["by"] == "person"] == [
        "go"
    ]


@each(Pi)
def test_pi_says_that_it_waits_and_is_woken_in_its_terminal(hub, agent):
    agent.model.add(shell(PUSH), text("Stopped."), text("Awake again."))
    terminal = agent.terminal()
    assert agent.has_asked_model()
    held = hub.opened()
    terminal.shows("Sayso is waiting for you")
    hub.answer(held, "no")
    assert hub.posted()["body"] == "Stopped."
    tell(hub, "One more thing", to=held["run"])
    terminal.shows("Awake again.")
    assert agent.model.saw("One more thing")
