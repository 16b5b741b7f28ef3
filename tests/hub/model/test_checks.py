"""The four jobs that watch a bot, through hooks and the API, on the embedded backend."""

import pytest
import sqlalchemy as sa

from sayso.store import schema
from tests.support.homes import reply_of
from tests.support.hubs import Conversation

PUSH = "git push --force origin main"
BLOCKED = "I could not deploy: permission denied. I need you to give me access before I can go on."
ROUTINE = "The nightly backup finished successfully, as usual. No action is needed."
FAILING = {"tool": "Bash", "input": "npm test", "result": "Error: Cannot find module 'left-pad'"}


@pytest.fixture
def claude(hub):
    return Conversation(hub)


def decision_of(hook):
    return reply_of(hook)["hookSpecificOutput"]["permissionDecision"]


def check(hub, command, **fields):
    return hub.bot.post("/v1/calls", json={"tool": "Bash", "input": {"command": command}, **fields})


def notices(hub):
    return hub.person.get("/v1/inbox").json()["notices"]


def decisions(hub):
    hub.settle()
    with hub.database.read() as db:
        return db.execute(sa.select(schema.journal.decisions)).all()


@pytest.mark.parametrize(("answer", "decision"), [("yes", "allow"), ("no", "deny")])
def test_a_high_risk_call_is_held_with_its_reason(hub, claude, answer, decision):
    assert claude.send("PreToolUse", "ls", "call-0") is None
    hook = claude.start("PreToolUse", PUSH)
    request = hub.opened()
    assert "history" in request["risk"]["reason"]
    audit = hub.person.get(f"/v1/requests/{request['id']}/audit").json()
    assert audit[0]["detail"]["held_by"] == "riskCheck"
    hub.answer(request, answer)
    assert decision_of(hook) == decision
    assert [row.result for row in decisions(hub)] == ["pass", "hold"]
    assert "origin" not in str(decisions(hub))


def test_a_read_only_tool_or_a_switch_that_is_off_asks_no_model(hub, home, claude):
    assert claude.send("PreToolUse", tool_name="Read", tool_input={"file_path": "a"}) is None
    home.switch("riskCheck", False)
    assert claude.send("PreToolUse", PUSH) is None
    assert check(hub, PUSH).json() == {"risk": None, "request": None, "refusal": None}
    assert decisions(hub) == []


def test_a_request_from_the_sdk_says_that_only_its_text_was_judged(hub):
    first, retried = (check(hub, "git reset --hard", key="k").json()["request"] for _ in range(2))
    assert first["preview"]["remark"].startswith("Only its text was judged")
    assert retried == first


def test_a_mode_that_prompts_gets_its_own_prompt_and_one_request(hub, claude):
    assert decision_of(claude.start("PreToolUse", PUSH, permission_mode="default")) == "ask"
    assert hub.waiting() == []
    claude.start("PermissionRequest", PUSH)
    assert hub.opened()["risk"]["held"]


def test_a_yes_covers_the_prompt_for_that_call_and_no_other(hub, claude):
    headless = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    hook = claude.start("PreToolUse", PUSH, permission_mode="default", env=headless)
    hub.answer(hub.opened())
    assert decision_of(hook) == "allow"
    allowed = claude.send("PermissionRequest", PUSH)
    assert allowed["hookSpecificOutput"]["decision"]["behavior"] == "allow"

    claude.start("PermissionRequest", PUSH)
    assert hub.opened(2)["status"] == "open"
    claude.start("PreToolUse", PUSH, "call-2")
    assert hub.opened(3)["status"] == "open"


def test_tampering_is_held_whatever_the_switches(hub, home, claude):
    home.set("decision_model.enabled", False)
    for nth, (tool, given) in enumerate(
        [
            ("Bash", {"command": "sayso answer k3f9 yes"}),
            ("Bash", {"command": "sayso token create me --role approver"}),
            ("Bash", {"command": "sayso disconnect claude-code"}),
            ("Bash", {"command": f"sqlite3 {home.paths.database} 'delete from requests'"}),
            ("Write", {"file_path": str(home.paths.settings), "content": ""}),
            ("Write", {"file_path": str(home.user / ".claude/settings.json"), "content": "{}"}),
        ],
        start=1,
    ):
        assert hub.bot.post("/v1/calls", json={"tool": tool, "input": given}).json()["request"]
        claude.start("PreToolUse", tool_name=tool, tool_input=given)
        assert hub.opened(2 * nth)["risk"]["tampers"]


def test_a_call_that_takes_sayso_with_it_is_held_for_its_own_harm_first(hub):
    assert check(hub, "rm -rf /").json()["risk"]["reason"].startswith("deletes /; changes Sayso")


@pytest.mark.parametrize(("is_on", "reason"), [(True, "history"), (False, "held before")])
def test_a_call_held_by_a_hub_that_died_before_asking_is_still_high(hub, home, is_on, reason):
    home.switch("riskCheck", is_on)
    call = {"tool_name": "Bash", "tool_input": {"command": PUSH}}
    payload = {"session_id": "s", "hook_event_name": "PreToolUse", **call}
    resumed = {"Sayso-Resume": "1"}
    with hub.bot.stream("POST", "/v1/hooks/claude-code", json=payload, headers=resumed):
        request = hub.opened()
    assert request["permission"]["tier"] == "high"
    assert reason in request["risk"]["reason"]


def test_a_retry_of_a_held_call_stays_held_and_its_yes_serves_no_other(hub, home):
    assert check(hub, "ls").json()["request"] is None
    held = check(hub, PUSH, key="k").json()
    home.switch("riskCheck", False)
    assert check(hub, PUSH, key="k").json() == held
    hub.answer(held["request"])
    assert check(hub, "git push --force origin other", key="k").status_code == 409


def test_a_loop_is_one_stuck_notice_a_turn(hub, claude):
    for turn in (1, 2):
        claude.send("UserPromptSubmit")
        for step in range(7):
            claude.send(
                "PostToolUseFailure", "npm test", f"call-{turn}-{step}", error=FAILING["result"]
            )
        assert len(hub.person.get("/v1/history").json()) == turn
        # The person's second prompt closed the first notice.
        assert [notice["kind"] for notice in notices(hub)] == ["stuck"]
    assert {step["input"] for step in notices(hub)[0]["steps"]} == {"npm test"}


@pytest.mark.parametrize("run", ["nightly-7", None])
def test_reported_steps_are_stuck_once_until_the_bot_is_done(hub, run):
    for _ in range(2):
        sent = {"bot": "nightly", "run": run, **FAILING}
        stuck = [hub.bot.post("/v1/steps", json=sent).json()["stuck"] for _ in range(8)]
        assert (stuck[0], stuck[-1]) == (False, True)
        hub.notify(run=run)
    assert [notice["kind"] for notice in notices(hub)] == ["stuck", "done"] * 2


def test_polling_that_makes_progress_is_not_stuck(hub):
    for percent in range(0, 100, 10):
        step = {"tool": "Bash", "input": "job status", "result": f"running, {percent}% done"}
        assert hub.bot.post("/v1/steps", json=step).json() == {"stuck": False}


def test_a_done_is_checked_and_only_routine_good_news_is_quiet(hub, home, claude):
    home.switch("taskOutcome", True)
    home.switch("notifyUrgency", True)
    assert hub.person.post("/v1/model/test", timeout=110).is_success

    claude.send("UserPromptSubmit", prompt="Deploy the shop")
    claude.send("Stop", last_assistant_message=BLOCKED)
    notice, run = hub.posted(), hub.person.get(f"/v1/runs/{claude.run}").json()
    assert (notice["kind"], notice["loudness"]) == ("needs-attention", "normal")
    assert (run["status"], run["outcome"]) == ("completed", notice["outcome"])
    assert run["outcome"]["probability"] >= 0.75
    assert hub.notify(BLOCKED, task="Deploy the shop")["kind"] == "needs-attention"

    kinds = ("done", "delegation-settled", "failed", "stuck", "needs-attention")
    loudness = [hub.notify(ROUTINE, kind)["loudness"] for kind in kinds]
    assert loudness == ["quiet", "quiet", "normal", "normal", "normal"]
    claude.send("UserPromptSubmit")
    claude.send("Stop", last_assistant_message=ROUTINE, prompt_id="short")
    assert notices(hub)[-1]["loudness"] == "unshown"
