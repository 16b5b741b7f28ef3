"""What the hub does where an agent differs from Claude Code."""

import json
import socket

import pytest

from sayso.core.bots.record import MAX_CONTINUATIONS
from tests.support.homes import payload, reply_of
from tests.support.rosters import tell
from tests.support.waiting import eventually

pytestmark = pytest.mark.sqlite_only

SANDBOX_PROMPT = "A sandboxed command needs network access"
PUSH = {"command": "git push --force origin main"}


@pytest.fixture
def start(home, hub):
    def start(agent, name, env=None, **changes):
        return home.hook(payload(name, agent, session_id="run", **changes), agent, env=env)

    return start


@pytest.fixture
def send(hub, start):
    def send(*event, **changes):
        reply = reply_of(start(*event, **changes))
        hub.settle()
        return reply

    return send


def waiting_notices(hub):
    notices = hub.person.get("/v1/inbox").json()["notices"]
    return [each["body"] for each in notices if each["kind"] == "needs-attention"]


@pytest.mark.parametrize(("name", "offered"), [("PermissionRequest", True), ("PreToolUse", False)])
def test_only_a_prompt_of_codex_can_be_left_to_its_terminal(hub, start, name, offered):
    hook = start("codex", name, tool_input=PUSH, permission_mode="default")
    request = hub.opened()
    assert request["hides_prompt"] == offered
    hub.bot.post(f"/v1/requests/{request['id']}/withdraw")
    reply = reply_of(hook)
    assert reply is None if offered else reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_held_call_of_codex_is_not_asked_again_at_its_prompt(hub, start, send):
    hook = start("codex", "PreToolUse", tool_input=PUSH)
    hub.answer(hub.opened())
    assert reply_of(hook) is None
    reply = send("codex", "PermissionRequest", tool_input=PUSH | {"description": "Needs the net"})
    assert reply["hookSpecificOutput"]["decision"] == {"behavior": "allow"}


def test_a_held_call_of_codex_says_that_a_yes_lets_it_leave_the_sandbox(home, hub, start):
    arguments = json.dumps({"cmd": PUSH["command"], "sandbox_permissions": "require_escalated"})
    rollout = home.folder / "rollout.jsonl"
    rollout.write_text(json.dumps({"payload": {"type": "function_call", "arguments": arguments}}))
    start("codex", "PreToolUse", tool_input=PUSH, transcript_path=str(rollout))
    assert hub.opened()["leaves_sandbox"]


def test_codex_alone_is_held_from_opening_a_shell_that_it_could_type_into(hub, start, send):
    assert send("claude-code", "PreToolUse", tool_input={"command": "psql shop"}) is None
    hook = start("codex", "PreToolUse", tool_input={"command": "psql shop"})
    request = hub.opened()
    assert request["risk"]["reason"].startswith("opens psql, and Sayso cannot see")
    hub.answer(request)
    assert reply_of(hook) is None


def test_the_auto_review_of_codex_decides_all_but_denied_and_risky_calls(home, hub, start, send):
    def set_reviewer(name):
        with rollout.open("a") as file:
            print(json.dumps({"payload": {"approvals_reviewer": name}}), "x" * 2**19, file=file)

    def prompt(command):
        fields = {"tool_input": {"command": command}, "transcript_path": str(rollout)}
        return start("codex", "PermissionRequest", **fields)

    rollout = home.folder / "rollout.jsonl"
    hub.person.post("/v1/rules", json={"effect": "deny", "key": "shell:make deploy"})
    set_reviewer("user")
    set_reviewer("auto_review")
    assert reply_of(prompt("touch a")) is None
    assert "rule against this" in str(reply_of(prompt("make deploy")))
    prompt(PUSH["command"])
    assert hub.opened()["action"]["text"] == PUSH["command"]
    set_reviewer("user")
    prompt("touch b")
    assert hub.opened(2)["action"]["text"] == "touch b"


def test_a_call_with_no_id_is_not_mistaken_for_its_denied_twin(hub, start, send):
    for nth, answer in enumerate(("no", "yes"), 1):
        hook = start("gemini-cli", "BeforeTool", tool_input=PUSH)
        hub.answer(hub.opened(nth), answer, note=f"Note {nth}")
        reply_of(hook)
    assert "Note 2" in str(send("gemini-cli", "AfterTool", tool_input=PUSH))
    assert {row["outcome"] for row in hub.person.get("/v1/history").json()} == {"Allowed", "Denied"}


@pytest.mark.parametrize(
    ("agent", "prompt", "asked", "then"),
    [
        ("claude-code", "Elicitation", "Which size?", "PostToolUse"),
        ("claude-code", "Notification-sandbox", SANDBOX_PROMPT, "PostToolUse"),
        ("gemini-cli", "Notification", "touch g_allow", "AfterTool"),
        ("codex", "PreToolUse-request_user_input", "Which database?", "Interrupt"),
    ],
)
def test_a_prompt_out_of_reach_alerts_until_the_agent_moves_on(
    hub, send, agent, prompt, asked, then
):
    hub.notify("The bot's own.", "needs-attention", run="run", key="own")
    assert send(agent, prompt) is None
    assert waiting_notices(hub)[1:] == [f"Waits for you in its terminal: {asked}"]
    if agent == "codex":
        hub.core.turns.forget("sayso:local", "run")  # As after a restart.
    send(agent, then)
    assert waiting_notices(hub) == ["The bot's own."]


def test_one_rule_answers_the_prompts_of_codex_and_opencode_and_another_denies_for_all(
    hub, start, send
):
    def opencode(command):
        call = {"sessionID": "run", "tool": "bash", "callID": command}
        return {"input": call, "output": {"args": {"command": command}}}, call | {
            "args": {"command": command}
        }

    for nth, (command, answer) in enumerate([("make docs", "yes"), ("make clean", "no")], 1):
        hook = start("codex", "PermissionRequest", tool_input={"command": command})
        assert hub.answer(hub.opened(nth), answer, remember={"scope": "everywhere"}).is_success
        reply_of(hook)
    assert "allow" in str(send("codex", "PermissionRequest", tool_input={"command": "make docs"}))
    assert send("opencode", "permission.asked", call=opencode("make docs")[1]) == {"allow": True}
    denials = [
        send("codex", "PreToolUse", tool_input={"command": "make clean"}),
        send("gemini-cli", "BeforeTool", tool_input={"command": "make clean"}),
        send(
            "opencode",
            "tool.execute.before",
            type="tool.execute.before",
            **opencode("make clean")[0],
        ),
    ]
    assert ["a rule against this" in str(each) for each in denials] == [True] * 3


@pytest.mark.parametrize(
    ("agent", "name"),
    [("codex", "PostToolUse"), ("gemini-cli", "AfterTool"), ("opencode", "tool.execute.after")],
)
def test_a_failure_that_repeats_is_stuck(hub, send, agent, name):
    for _ in range(6):
        send(agent, f"{name}-nonzero-exit", type=name)
    assert [each["kind"] for each in hub.person.get("/v1/inbox").json()["notices"]] == ["stuck"]


def test_codex_is_kept_going_only_so_often_in_a_row(hub, send):
    send("codex", "UserPromptSubmit")
    replies = []
    for _ in range(MAX_CONTINUATIONS + 1):
        tell(hub, "Again.", to="Codex · project", bot="nagger")
        replies.append(send("codex", "Stop-continued"))
    assert [each and each["decision"] for each in replies] == [*["block"] * MAX_CONTINUATIONS, None]


def test_an_event_that_is_reported_twice_alerts_once(hub, start, send):
    hooks = [start("claude-code", "PreToolUse", tool_input=PUSH) for _ in range(2)]
    request = hub.opened()
    turn = hub.core.turns.of("sayso:local", "run")
    eventually(lambda: sum(each.was_asked for each in turn._pending) == 2)
    hub.answer(request)
    assert [reply_of(each)["hookSpecificOutput"]["permissionDecision"] for each in hooks] == [
        "allow"
    ] * 2
    # Cursor runs Claude Code's hooks under its own names for the events.
    for name in ("Stop", "Stop", "stop"):
        send("claude-code", "Stop", hook_event_name=name)
    assert len(hub.person.get("/v1/history").json()) == 2  # The request, and one notice.


@pytest.mark.parametrize(("levels", "denied"), [(98, False), (99, True), (5_000, True)])
def test_a_call_too_deep_to_check_is_denied(home, hub, levels, denied):
    sent = json.dumps(payload("BeforeTool", "gemini-cli", tool_input={"a": "[", "b": "DEEP"}))
    hook = home.hook(sent.replace('"DEEP"', "[" * levels + "]" * levels), "gemini-cli")
    assert ("nested over 100 levels" in str(reply_of(hook))) == denied


@pytest.mark.parametrize(("folder", "project"), [("shop/src/api", "shop"), ("shop-2", "shop-2")])
def test_the_project_of_an_agent_elsewhere_is_its_git_root(home, hub, folder, project):
    top = home.user.resolve()
    for made in ("shop/.git", "shop/src"):
        (top / made).mkdir(parents=True)
    sent = payload("PreToolUse", "codex", cwd=str(top / folder), tool_input=PUSH)
    home.hook(sent, "codex", env={"SAYSO_URL": hub.url}, cwd=top / "shop/src")
    request = hub.opened()
    assert (request["project"], request["bot"]) == (str(top / project), f"Codex · {project}")


def test_opencodes_call_is_held_even_if_its_handler_is_not_named(home, hub):
    call = {"tool": "bash", "sessionID": "run", "callID": "1"}
    hook = home.hook({"input": call, "output": {"args": PUSH}}, "opencode")
    hub.answer(hub.opened(), "no")
    assert "said no" in reply_of(hook)["deny"]


@pytest.mark.parametrize("variable", [None, "SAYSO_URL", "SAYSO_TOKEN"])
def test_a_request_from_elsewhere_names_its_machine_and_shows_no_file_from_here(
    home, hub, start, variable
):
    (home.user / "a.txt").write_text("only here\n")
    handed = {"SAYSO_URL": hub.url, "SAYSO_TOKEN": home.token("agent")}
    write = {"file_path": str(home.user / "a.txt"), "content": "new"}
    env = variable and {variable: handed[variable]}
    start("claude-code", "PermissionRequest", env, tool_name="Write", tool_input=write)
    request = hub.opened()
    assert request["machine"] == (variable and socket.gethostname())
    assert ("only here" in request["action"]["diff"]) == (variable is None)
