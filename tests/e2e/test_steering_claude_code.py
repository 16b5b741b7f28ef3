"""The real Claude Code CLI takes a hint, a separate request and a Stop."""

import os
from contextlib import closing, contextmanager, suppress

from tests.support.claude import BYPASS, MANUAL, Claude, output_of
from tests.support.mock_models import shell, text
from tests.support.rosters import hosted_model, live, states, tell
from tests.support.waiting import eventually

SLOW = "cat gate"


@contextmanager
def in_mid_step(hub, claude):
    """Its first call lasts for as long as this does. Gives its run."""
    os.mkfifo(gate := claude.project / "gate")
    claude.connect()
    process = claude.headless(*BYPASS, prompt="Fix the checkout test")

    def opened():
        with suppress(OSError):  # Until the call has begun to read.
            return os.open(gate, os.O_WRONLY | os.O_NONBLOCK)

    with open(eventually(opened, "its first call"), "w"):
        (run,) = live(hub).values()
        yield run
    output_of(process)


def test_a_hint_comes_at_the_next_step_and_a_request_as_its_own_turn(home, hub, monkeypatch):
    steps = [shell(SLOW), text("Fixed."), text("Booked.")]
    person = {"SAYSO_TOKEN": hub.approver_token}
    with (
        closing(Claude(home, *steps)) as claude,
        hosted_model(home, monkeypatch, "steerSplit") as model,
        in_mid_step(hub, claude) as run,
    ):
        assert (run["state"], run["task"]) == ("working", "Fix the checkout test")
        queued = home.sayso("tell", run["bot"], "Book a room.", env=person).stdout
        assert queued == "Claude Code · shop-api: Queued as a separate request\n"
        model.probability = 0.1
        assert tell(hub, "Use pnpm.", to=run["id"])["handling"] == "steer"
    sent = [str(turn.body) for turn in claude.model.turns]
    seen = [("Use pnpm." in body, "Book a room." in body) for body in sent]
    assert seen == [(False, False), (True, False), (True, True)]
    assert live(hub) == {}


def test_a_run_that_is_interrupted_with_esc_is_finished_and_not_stuck(home, hub):
    steps = [shell("ls missing")] * 5 + [text("Too late.", delay=120)]
    with closing(Claude(home, *steps)) as claude:
        claude.connect()
        terminal = claude.terminal(*MANUAL)
        eventually(lambda: claude.model.turns, "its first request")
        eventually(lambda: len(claude.model.turns) == len(steps), "its last request")
        assert list(states(hub).values()) == ["stuck"]
        terminal.press("Escape")
        eventually(lambda: list(states(hub).values()) == ["finished"])


def test_stop_refuses_its_further_calls(home, hub):
    steps = [shell(SLOW), shell("touch made"), text("I was stopped.")]
    with closing(Claude(home, *steps)) as claude, in_mid_step(hub, claude) as run:
        assert hub.person.put("/v1/stops", json={"run": run["id"]}).is_success
    assert not (claude.project / "made").exists()
    assert "The person has stopped this run" in str(claude.model.turns[-1].body)
