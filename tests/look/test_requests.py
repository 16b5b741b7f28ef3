"""A look from the hook to the request and back: what is shown, kept and asked again."""

from datetime import datetime

import pytest

from tests.support.homes import reply_of
from tests.support.hubs import Conversation
from tests.support.scenes import Stage, shell

NOTES = "mkdir notes; echo a >notes/plan.md"


class Agent:
    def __init__(self, home, hub, clone):
        self.stage, self._conversation = Stage(home.user, clone), Conversation(hub)

    def do(self, lines):
        shell(lines, self.stage.project)

    def start(self, command, event="PreToolUse", mode="bypassPermissions", call="call-1"):
        folder = str(self.stage.project)
        return self._conversation.start(event, command, call, cwd=folder, permission_mode=mode)


@pytest.fixture
def agent(home, hub, clone):
    return Agent(home, hub, clone)


def decision(hook):
    said = (reply_of(hook) or {}).get("hookSpecificOutput", {})
    return said.get("permissionDecision") or said.get("decision", {}).get("behavior")


def time_given(request):
    begins, ends = (datetime.fromisoformat(request[at]) for at in ("created_at", "expires_at"))
    return ends - begins


def test_sayso_show_prints_it_all_and_no_secret_is_stored(home, hub, agent):
    agent.do(f"""{NOTES}; echo KEY=hunter2 >.env; echo 'api_key = "hunter2"' >>src/app.py
        printf 'export TOKEN=hunter2\\nrm -r notes .env\\ngit reset --hard\\n' >tidy.sh""")
    hook, request = agent.start("sh tidy.sh"), hub.opened()
    approver = {"SAYSO_URL": hub.url, "SAYSO_TOKEN": hub.approver_token}
    shown = home.sayso("show", request["id"], env=approver).stdout

    assert "Discard 3 files that have no other copy?" in shown
    assert "notes/plan.md  2 bytes, not in git" in shown
    assert "| +api_key = [masked]" in shown
    assert ">    2 | rm -r notes .env" in shown
    assert "keeps a copy first" in shown
    hub.answer(request, "no")
    assert decision(hook) == "deny"
    assert hub.core.copies.listed() == []
    hub.settle()
    assert not [
        f for f in home.paths.data.rglob("*") if f.is_file() and b"hunter2" in f.read_bytes()
    ]


def test_it_asks_again_if_more_would_be_lost_and_copies_before_the_call_runs(hub, agent):
    agent.do(NOTES)
    hook, first = agent.start("rm -r notes"), hub.opened()
    agent.do("echo b >notes/late.md")
    hub.answer(first)

    second = hub.opened(2)
    assert [each["preview"]["file_count"] for each in (first, second)] == [1, 2]
    assert (second["risk"]["held"], hook.poll(), hub.core.copies.listed()) == (True, None, [])
    assert second["digest"] != first["digest"]
    assert time_given(second) < time_given(first)  # The hook keeps its first deadline.
    agent.do("rm notes/late.md")  # Less is no reason to ask.
    hub.answer(second)
    assert decision(hook) != "deny"
    assert len(hub.core.copies.listed()) == 1


def test_it_asks_again_if_the_script_has_changed(hub, agent):
    agent.do("echo 'npm publish' >go.sh")
    hook, first = agent.start("sh go.sh"), hub.opened()
    agent.do("echo 'gh repo delete acme/shop' >>go.sh")
    hub.answer(first)
    second = hub.opened(2)
    assert "repo delete" in second["preview"]["scripts"][0]["text"]
    hub.answer(second, "no")
    assert decision(hook) == "deny"


def test_it_asks_again_if_the_promised_copy_cannot_be_kept(home, hub, agent):
    agent.do(NOTES)
    hook, first = agent.start("rm -r notes"), hub.opened()
    home.set("copies.enabled", False)
    hub.answer(first)
    second = hub.opened(2)
    assert [each["preview"]["copy_status"] for each in (first, second)] == [
        "will-keep",
        "cannot-keep",
    ]
    hub.answer(second)
    assert decision(hook) != "deny"


def test_a_prompt_that_the_terminal_may_answer_has_its_copy_and_its_preview(hub, agent):
    agent.do(NOTES)
    assert decision(agent.start("rm -r notes", mode="default")) == "ask"
    assert len(hub.core.copies.listed()) == 1
    hook, request = agent.start("rm -r notes", "PermissionRequest", "default"), hub.opened()
    assert request["preview"]["headline"] == "Delete notes/plan.md, which is not in git?"
    hub.answer(request)
    assert decision(hook) == "allow"
    assert len(hub.core.copies.listed()) == 1


def test_a_harmless_prompt_shows_the_script_behind_it(hub, agent):
    agent.do("printf 'check:\\n\\truff check\\n' >Makefile")
    hook, request = agent.start("make check", "PermissionRequest", "default"), hub.opened()
    assert "ruff check" in request["preview"]["scripts"][0]["text"]
    hub.answer(request)
    assert decision(hook) == "allow"


def test_a_false_alarm_cannot_be_made_of_a_command_that_depends_on_the_state(hub, agent):
    agent.do("echo x >>src/app.py")
    hook, request = agent.start("git reset --hard"), hub.opened()
    refused = hub.answer(request, via="window", remember={"false_alarm": True})
    assert "depends on the disk or git" in refused.text
    hub.answer(request, "no")
    assert decision(hook) == "deny"


def test_a_false_alarm_excuses_a_name_but_not_what_it_comes_to_stand_for(hub, agent):
    hook = agent.start("./deploy.sh")
    assert hub.answer(hub.opened(), via="window", remember={"false_alarm": True}).is_success
    assert decision(hook) != "deny"
    assert decision(agent.start("./deploy.sh", call="call-2")) is None

    agent.do("echo 'git push --force origin main' >deploy.sh")
    hook = agent.start("./deploy.sh", call="call-3")
    hub.answer(hub.opened(2), "no")
    assert decision(hook) == "deny"


def test_a_yes_after_a_restart_of_the_hub_is_checked_and_copied_too(home, served, clone):
    agent = Agent(home, served, clone)
    agent.do(NOTES)
    hook, first = agent.start("rm -r notes"), served.opened()
    agent.do("echo b >notes/late.md")
    served.answer(first)
    second = served.opened(2)

    served.kill()
    served.start()
    served.answer(second)

    assert decision(hook) != "deny"
    assert [copy["summary"] for copy in served.person.get("/v1/copies").json()] == [
        "2 files in notes/"
    ]


@pytest.mark.parametrize("since", ["nothing", "more to lose", "a new turn"])
def test_a_yes_at_qwens_earlier_prompt_covers_only_that_call_as_it_was_shown(
    home, hub, agent, since
):
    def start(event, **fields):
        known = {"hook_event_name": event, "session_id": "run", "cwd": str(agent.stage.project)}
        return home.hook(known | fields, "qwen")

    call = {"tool_name": "run_shell_command", "tool_input": {"command": "rm -r notes"}}
    agent.do(NOTES)
    prompt = start("PermissionRequest", **call)
    hub.answer(hub.opened())
    assert decision(prompt) == "allow"
    if since == "more to lose":
        agent.do("echo b >notes/late.md")
    elif since == "a new turn":
        reply_of(start("UserPromptSubmit", prompt="Wait.", submitted_prompt="Wait."))
    hook = start("PreToolUse", tool_use_id="call-1", **call)
    if since != "nothing":
        hub.answer(hub.opened(2), "no")
    assert decision(hook) == (None if since == "nothing" else "deny")
