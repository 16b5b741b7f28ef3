"""The real `sayso-hook`: open until a call is held, closed from then on."""

import json
import signal
import socket
import sys
from pathlib import Path

import pytest

from sayso import hook as hook_module
from sayso.agents import AGENTS
from sayso.agents.events import CallProposed, PromptShown
from sayso.agents.self_test import dangerous_call
from sayso.system.address import Address
from sayso.system.paths import Paths
from tests.support.homes import PAYLOADS, payload, reply_of
from tests.support.waiting import PATIENCE

RISKY = payload("PreToolUse", tool_input={"command": "git push --force origin main"})
HEAD = b"HTTP/1.1 200 OK\r\n\r\n"


def decision_of(hook):
    return reply_of(hook)["hookSpecificOutput"]["permissionDecision"]


@pytest.fixture
def listener(home):
    """Stands where the hub would, and says only what the test has it say."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        Address(f"http://127.0.0.1:{listener.getsockname()[1]}").publish(home.paths)
        home.paths.agent_token.write_text("token")
        yield listener


def accept(listener, saying):
    """Returns the connection, and what the hook sent."""
    connection, _ = listener.accept()
    received = connection.recv(65_536)
    connection.sendall(saying)
    return connection, received


def test_it_imports_next_to_nothing(home, hub):
    def imported(*command):
        lines = home.run(*command, input="{}", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    extra = imported("sayso-hook", "claude-code") - imported(sys.executable, "-c", "pass")
    assert "sayso.hook" in extra
    assert extra <= {"sayso", "sayso.hook", "_socket"}


@pytest.mark.parametrize("name", ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "SAYSO_HOME"])
@pytest.mark.parametrize("value", ["", " ", "/somewhere/else", "relative", "~/tilde"])
def test_it_looks_where_the_hub_writes(home, monkeypatch, name, value):
    monkeypatch.delenv("SAYSO_HOME")
    monkeypatch.setenv(name, value)
    assert Path(hook_module.data_folder()).absolute() == Paths.from_environment().data
    assert Path(hook_module.config_folder()).absolute() == Paths.from_environment().config


@pytest.mark.parametrize("agent", AGENTS.values(), ids=list(AGENTS))
def test_it_knows_each_agent_s_calls_and_how_to_deny_them(agent):
    sample = dangerous_call(agent)
    asked = agent.read(sample, {}).what
    assert isinstance(asked, CallProposed)
    for reason in (hook_module.NO_HUB, hook_module.TOO_LARGE, hook_module.TOO_SLOW):
        assert json.loads(hook_module.denial(agent.name, reason)) == agent.deny(asked, reason)
    for file in (PAYLOADS / agent.name).glob("*.json"):
        added_by_plugin = {"type": file.stem.partition("-")[0]} if agent.name == "opencode" else {}
        sent = added_by_plugin | json.loads(file.read_text()) | {"quoted": json.dumps(sample)}
        what = (event := agent.read(sent, {})) and event.what
        if not isinstance(what, PromptShown):  # Codex puts its questions as calls.
            is_call = hook_module.is_call(agent.name, json.dumps(sent, indent=1).encode())
            assert is_call == isinstance(what, CallProposed), file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "denies"),
    [
        ('[general]\r\nwhen_unchecked = "deny"  # safer\r\n', True),
        ("general.when_unchecked='deny'", True),
        ('general = { sounds = false, "when_unchecked" = "deny" }', True),
        ('[general\nwhen_unchecked = "deny"', True),
        ('[general]\nwhen_unchecked = "run"  # or when_unchecked = "deny"', False),
        ('[general]\n# when_unchecked = "deny"', False),
    ],
)
def test_it_reads_its_one_setting_however_that_is_written(home, text, denies, encoding):
    home.paths.settings.write_text(text, encoding)
    assert hook_module.denies_unchecked(None) == denies


@pytest.mark.parametrize("address", [None, "", "http://127.0.0.1:port\n\n", "x\n{home}/gone\n"])
def test_with_no_hub_it_says_nothing(home, address):
    home.paths.agent_token.write_text("token")
    if address is not None:
        home.paths.address.write_text(address.format(home=home.folder))
    assert reply_of(home.hook(RISKY)) is None


def test_junk_and_strangers_get_no_opinion(home, hub):
    for junk in ("", "{", "[]", "{}", "\0", '{"hook_event_name": "New", "session_id": "s"}'):
        assert reply_of(home.hook(junk)) is None
    assert reply_of(home.hook(RISKY, agent="unknown")) is None
    assert reply_of(home.hook(RISKY, env={"SAYSO_TOKEN": "wrong"})) is None


def test_a_wrong_command_line_never_reads_as_a_denial(home):
    done = home.run("sayso-hook", "--help")
    assert (done.returncode, done.stdout, "usage" in done.stderr) == (0, "", True)


@pytest.mark.parametrize("saying", [b"", b"junk\n", b"HTTP/1.1 500 Oops\r\n\r\n", HEAD + b"rep"])
def test_it_forwards_its_input_unparsed_and_ignores_a_broken_hub(home, listener, saying):
    hook = home.hook("not { JSON")
    connection, received = accept(listener, saying)
    connection.close()
    assert received.endswith(b"\r\n\r\nnot { JSON")
    assert reply_of(hook) is None


def test_a_hung_hub_does_not_block_the_agent_and_is_noted(home, listener):
    assert reply_of(home.hook(RISKY)) is None
    assert home.paths.unchecked_calls.read_text().split()[1:] == ["claude-code", "silent", "ran"]


@pytest.mark.parametrize("saying", [HEAD + b"wait 0.1\n", b"HTTP/1.1 413 Too Large\r\n\r\n"])
def test_a_call_that_a_live_hub_does_not_finish_reading_is_denied(home, listener, saying):
    hook = home.hook(RISKY)
    with accept(listener, saying)[0]:
        assert decision_of(hook) == "deny"
    assert not home.paths.unchecked_calls.exists()


def test_a_socket_that_nobody_listens_on_is_no_reason_to_try_the_port(home, listener):
    with socket.socket(socket.AF_UNIX) as left_behind:
        left_behind.bind(str(home.paths.socket))
    Address(Address.published(home.paths).url, str(home.paths.socket)).publish(home.paths)
    assert reply_of(home.hook(RISKY)) is None
    assert "absent" in home.paths.unchecked_calls.read_text()
    home.paths.socket.unlink()
    hook = home.hook(RISKY)
    with accept(listener, HEAD + b'reply "heard"\n')[0]:
        assert reply_of(hook) == "heard"


@pytest.mark.parametrize("then", ["hangs", "goes", "refuses"])
def test_once_held_it_prints_the_ready_made_reply(home, listener, then):
    hook = home.hook(RISKY)
    seconds = b"600 600" if then == "refuses" else b"0.3 0.3"
    connection, _ = accept(listener, HEAD + b'hold %s "denied"\n' % seconds)
    with connection:
        if then != "hangs":
            connection.close()
        if then == "goes":
            listener.close()
        if then == "refuses":
            accept(listener, b"HTTP/1.1 401 Unauthorized\r\n\r\n")[0].close()
        assert reply_of(hook) == "denied"


def test_a_hub_that_copies_after_a_late_yes_keeps_the_hook_past_its_hold(home, listener):
    hook = home.hook(RISKY)
    accept(listener, HEAD + b'hold 0 600 "denied"\nwait 600\n')[0].close()
    with accept(listener, HEAD + b'reply "allowed"\n')[0]:
        assert reply_of(hook) == "allowed"


def test_a_held_call_is_denied_on_expiry(home, hub):
    home.set("general.agent_timeout", 0.2)
    assert decision_of(home.hook(RISKY)) == "deny"
    assert hub.opened()["status"] == "expired"


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_held_call_is_denied_on_withdrawal_or_a_signal(home, hub, ending):
    hook = home.hook(RISKY)
    request = hub.opened()
    if ending:
        hook.send_signal(ending)
    else:
        hub.bot.post(f"/v1/requests/{request['id']}/withdraw")
    assert decision_of(hook) == "deny"
    assert hub.ended(request)["status"] == "withdrawn"


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_the_same_request_goes_on_waiting_after_the_hub_died(home, served, stop):
    hook = home.hook(RISKY)
    request = served.opened()
    getattr(served.process, stop)()
    served.process.wait()
    home.switch("riskCheck", False)
    served.start()
    assert served.waiting() == [request]
    served.answer(request)
    assert decision_of(hook) == "allow"
    assert len(served.person.get("/v1/requests?all=1").json()) == 1


def test_it_works_alone_against_the_hub_that_the_environment_names(home, hub):
    alone = home.folder / "hook.py"
    alone.write_text(Path(hook_module.__file__).read_text())
    home.paths.address.unlink()
    environment = {"SAYSO_URL": hub.url + "/", "SAYSO_TOKEN": home.token("agent")}
    hook = home.start(sys.executable, "-S", alone, "claude-code", env=environment)
    json.dump(RISKY, hook.stdin)
    hook.stdin.close()
    hub.answer(hub.opened())
    assert decision_of(hook) == "allow"
