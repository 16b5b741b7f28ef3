"""A call that cannot be read in full or in time does not run, and no result delays anyone."""

import asyncio
import json
import signal
import threading

import psutil
import pytest

from sayso import hook as hook_program
from sayso.hub.api import hook_connection, hook_origin
from sayso.hub.api.hook_payloads import MAX_PAYLOAD_VALUES
from sayso.hub.permits import gate
from tests.support.homes import payload, reply_of

pytestmark = pytest.mark.sqlite_only

RISKY = payload("PreToolUse", tool_input={"command": "git push --force origin main"})


def call_with(extra, command="ls"):
    """A payload whose input has `extra`, which is JSON as it is written, beside the command."""
    sent = payload("PreToolUse", tool_input={"command": command, "extra": "EXTRA"})
    return json.dumps(sent).replace('"EXTRA"', extra)


def reason_of(hook):
    said = reply_of(hook)["hookSpecificOutput"]
    assert said["permissionDecision"] == "deny"
    return said["permissionDecisionReason"]


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999", "9" * 5_000], ids=lambda n: n[:9])
def test_a_call_with_an_odd_number_is_held(home, hub, number):
    hook = home.hook(call_with(number))
    request = hub.opened()
    assert "number that cannot be read" in request["risk"]["reason"]
    hub.answer(request, "no")
    assert "said no" in reason_of(hook)


def test_a_call_that_cannot_be_parsed_is_denied_with_the_cause(home, hub):
    for extra, cause in [
        ("tru", "not valid JSON"),
        (json.dumps([0] * MAX_PAYLOAD_VALUES), "too large"),
        (json.dumps("a" * hook_program.MAX_PAYLOAD_BYTES), "too large"),
    ]:
        assert cause in reason_of(home.hook(call_with(extra)))
    assert reply_of(home.hook(call_with(json.dumps("[a,{" * MAX_PAYLOAD_VALUES)))) is None


def test_a_check_that_takes_too_long_holds_the_call(home, hub, monkeypatch):
    monkeypatch.setattr(gate, "MAX_CHECK_SECONDS", 0)
    hook = home.hook(call_with("1"))
    request = hub.opened()
    assert "in time" in request["risk"]["reason"]
    hub.answer(request)
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "allow"


def test_a_hub_that_fails_or_hangs_on_a_call_denies_it(home, hub, monkeypatch, caplog):
    monkeypatch.setattr(hook_connection, "MAX_VERDICT_SECONDS", 0.5)
    monkeypatch.setattr(type(hub.core.hooks), "handle", lambda *_: asyncio.Event().wait())
    assert "in time" in reason_of(home.hook(RISKY))
    monkeypatch.setattr(type(hub.core.hooks), "handle", lambda *_: 1 / 0)
    assert "Sayso failed" in reason_of(home.hook(RISKY))
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_slow_check_keeps_even_an_older_hook_waiting(hub, monkeypatch):
    async def handle(*_):
        await asyncio.to_thread(may_end.wait)

    may_end = threading.Event()
    monkeypatch.setattr(type(hub.core.hooks), "handle", handle)
    older = {"Sayso-Key": "k"}
    with hub.bot.stream("POST", "/v1/hooks/claude-code", json=RISKY, headers=older) as response:
        lines = response.iter_lines()
        assert next(lines) == "wait 30"
        may_end.set()
        assert list(lines)[-1] == "reply "


def test_the_hook_cuts_a_large_result_and_nothing_else():
    result = {"stdout": f"first {'x' * 2**21} last", "rows": [[1]] * 2**17, "exit_code": 3}
    sent = payload("PostToolUse", tool_input={"content": "y" * 2**17}, tool_response=result)
    body = hook_program.with_results_cut(json.dumps(sent).encode())
    cut = json.loads(body)
    assert len(body) < 2**19
    assert cut | {"tool_response": result} == sent
    stdout = cut["tool_response"]["stdout"]
    assert (stdout[:5], stdout[-4:], cut["tool_response"]["exit_code"]) == ("first", "last", 3)


def test_a_result_that_would_delay_others_is_refused_unparsed(hub):
    for result in ([[]] * MAX_PAYLOAD_VALUES, "x" * 2**23):
        sent = payload("PostToolUse", tool_response=result)
        assert hub.bot.post("/v1/hooks/claude-code", json=sent).status_code == 413


def test_the_hub_ends_a_hook_that_cannot_see_its_agent_go(home, hub, monkeypatch):
    """As on Windows and macOS, where a launcher or a shell stands between the two."""
    monkeypatch.setattr(hook_connection, "_HOOK_SEES_AGENT_END", False)
    monkeypatch.setattr(hook_connection, "_AGENT_CHECK_SECONDS", 0.05)
    agent = home.start("sleep", "600")
    headers = {"Sayso-Pid": str(agent.pid)}
    with hub.bot.stream("POST", "/v1/hooks/claude-code", json=RISKY, headers=headers) as response:
        request = hub.opened()
        hub.holds_calls(1)
        agent.send_signal(signal.SIGKILL)
        assert list(response.iter_lines())[-1].startswith("reply")
    assert hub.get(request)["status"] == "withdrawn"


def test_the_hub_looks_past_the_shell_that_a_hook_names_as_its_agent(home):
    shell = home.start("sh", "-c", "echo started; cat || true")
    shell.stdout.readline()
    assert hook_origin._past_shells(shell.pid) == psutil.Process().pid
    shell.stdin.close()


def test_the_hook_of_a_permission_prompt_is_kept_waiting_too(hub, monkeypatch):
    monkeypatch.setattr(hook_connection, "MAX_VERDICT_SECONDS", 0.1)
    monkeypatch.setattr(type(hub.core.hooks), "handle", lambda *_: asyncio.Event().wait())
    sent, headers = payload("PermissionRequest"), {"Sayso-Waits": "1"}
    response = hub.bot.post("/v1/hooks/claude-code", json=sent, headers=headers)
    assert response.text.splitlines() == ["wait 0.1", "reply "]
