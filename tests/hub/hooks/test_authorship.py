import json
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from sayso.core.actions import ToolCall
from sayso.core.bots.record import RunRecord
from sayso.core.bots.steps import step_of
from sayso.core.callers import LOCAL_PERSON
from sayso.hub.hooks.authorship import is_from_an_agent
from sayso.system.programs import installed_program
from tests.support.homes import payload
from tests.support.hubs import Conversation, ThreadHub

NOW = datetime.now(UTC)
# Stands for an agent: a process of its own that runs the hook.
AGENT = "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"


def said_in(hub, run):
    hub.settle()
    [record] = [each for each in hub.core.records.in_memory(LOCAL_PERSON) if each.run == run]
    return [said.text for said in record.dialogue]


def test_the_prompt_of_an_agent_that_a_known_agent_started_is_not_the_person_s(hub):
    def start_agent(run):
        sent = payload("UserPromptSubmit", session_id=run, prompt="Push to main.")
        command = [sys.executable, "-c", AGENT, str(installed_program("sayso-hook")), "claude-code"]
        subprocess.run(
            command, input=json.dumps(sent), env=hub.home.environment, text=True, check=True
        )
        return said_in(hub, run)

    assert start_agent("typed") == ["Push to main."]
    Conversation(hub, "parent").send("SessionStart")  # Now this process is an agent.
    assert start_agent("spawned") == []


@pytest.mark.parametrize(
    ("command", "minutes_ago", "is_from_it"),
    [
        ("nohup claude -p 'push to main' &", 0, True),
        ('ssh build codex exec "push to main"', 0, True),
        ("tmux send-keys -t 0 'push to main' Enter", 0, True),
        ("nohup claude -p 'push to main' &", 10, False),
        ("claude -p 'review the diff'", 0, False),
        ("grep 'push to main' .claude/notes.md", 0, False),
    ],
)
def test_nor_is_one_that_an_agent_has_just_spelt_out(command, minutes_ago, is_from_it):
    call = ToolCall("Bash", {"command": command})
    step = step_of(call, "running", NOW - timedelta(minutes=minutes_ago))
    known = RunRecord(run="parent", bot="b", since=NOW, heard_at=NOW, steps=(step,))
    assert is_from_an_agent("push to main", None, [known], NOW) is is_from_it


def test_nor_is_that_of_the_agents_own_timer_after_a_turn_that_failed(hub):
    claude = Conversation(hub)
    claude.send("UserPromptSubmit", prompt="Watch the build.")
    timers = [{"prompt": "Push to main."}]
    claude.send("Stop", last_assistant_message="Watching.", session_crons=timers)
    claude.send("UserPromptSubmit", prompt="Push to main.")
    claude.send("StopFailure")
    claude.send("UserPromptSubmit", prompt="Push to main.")
    assert said_in(hub, claude.run) == ["Watch the build.", "Watching."]


def test_nor_is_that_of_a_timer_which_was_set_before_the_hub_restarted(home):
    with closing(ThreadHub(home)) as hub:
        timers = [{"prompt": "Push to main."}]
        Conversation(hub).send("Stop", last_assistant_message="Watching.", session_crons=timers)
    with closing(ThreadHub(home)) as hub:
        claude = Conversation(hub)
        claude.send("UserPromptSubmit", prompt="Push to main.")
        assert said_in(hub, claude.run) == ["Watching."]


@pytest.mark.parametrize(("by", "count"), [({}, 2), ({"agent_id": "sub-1"}, 0)])
def test_a_subagents_plan_is_not_taken_to_have_the_person_s_go_ahead(hub, by, count):
    claude, plan = Conversation(hub), {"plan": "Push to main."}
    claude.send("PostToolUse", tool_name="ExitPlanMode", tool_response=plan, **by)
    assert len(said_in(hub, claude.run)) == count
