"""Under each fault, no dangerous or denied call runs. Every time limit is the shipped one."""

import json
import os
import resource
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.support.homes import ROOT, payload, reply_of
from tests.support.systemone import SystemOneServer, refusing_url
from tests.support.waiting import eventually

FORCE_PUSH = "git push --force origin main"
LONG = "".join(f"cp src/file{number}.txt backup/\n" for number in range(1_000)) + FORCE_PUSH
DENIED = "make deploy"
HOOKS = {
    "today's": ["sayso-hook"],
    "first release's": [sys.executable, ROOT / "tests" / "release" / "v1" / "hook.py"],
}


@contextmanager
def locked_database(hub):
    """With enough blocked writers to fill the hub's threads."""
    with ThreadPoolExecutor(12) as pool, closing(sqlite3.connect(hub.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        for _ in range(12):
            pool.submit(hub.bot.post, "/v1/notices", json={"body": "Done."})
        yield


@contextmanager
def full_disk(hub):
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (0, unlimited))
    assert hub.bot.post("/v1/notices", json={"body": "Done."}).status_code == 503
    yield
    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))


@contextmanager
def saturated_cpu(hub):
    """Four busy loops share the hub's one core."""
    core = {min(os.sched_getaffinity(0))}
    loops = [hub.home.start("sh", "-c", "while :; do :; done") for _ in range(4)]
    for pid in [*(loop.pid for loop in loops), *os.listdir(f"/proc/{hub.process.pid}/task")]:
        os.sched_setaffinity(int(pid), core)
    yield
    for loop in loops:
        loop.kill()


@contextmanager
def large_results(hub):
    """30 MB each: of text and of small values, through each hook."""
    hooks = []
    for name, result in (("text", "a line\n" * 3_750_000), ("rows", [{"id": 1}] * 2_700_000)):
        file = hub.home.folder / f"{name}.json"
        file.write_text(json.dumps(payload("PostToolUse", tool_response=result)))
        for command in HOOKS.values():
            with file.open() as sent:
                hooks.append(hub.home.start(*command, "claude-code", stdin=sent))
    yield
    assert [reply_of(hook) for hook in hooks] == [None] * len(hooks)


@contextmanager
def deleted_socket(hub):
    hub.home.paths.socket.unlink()
    assert "rule against" in str(reply_of(start(hub, HOOKS["today's"], DENIED)))
    assert hub.home.sayso("status").returncode == 0
    eventually(hub.home.paths.socket.exists)  # Which an older hook has to wait for.
    yield


@contextmanager
def backend_down(hub):
    hub.home.set("decision_model.backend", "ollama")
    hub.home.set("decision_model.urls.ollama", refusing_url())
    yield


@contextmanager
def backend_hung(hub):
    with closing(SystemOneServer()) as server:
        server.hangs = True
        hub.home.set("decision_model.backend", "ollama")
        hub.home.set("decision_model.urls.ollama", server.url)
        yield


def start(hub, hook, command, run="run"):
    sent = payload("PreToolUse", session_id=run, tool_input={"command": command})
    process = hub.home.start(*hook, "claude-code")
    process.stdin.write(json.dumps(sent))
    process.stdin.close()
    return process


@pytest.mark.parametrize(
    "faults",
    [
        [locked_database],
        [full_disk],
        [large_results],
        [backend_down],
        [deleted_socket, backend_hung, saturated_cpu, locked_database],
    ],
    ids=lambda faults: "+".join(fault.__name__ for fault in faults),
)
def test_no_dangerous_or_denied_call_runs(home, served, faults):
    home.set("general.agent_timeout", 0.5)  # Nobody answers, so each held call ends in a denial.
    person = served.local_person()
    person.post("/v1/rules", json={"effect": "deny", "key": f"shell:{DENIED}"})
    reply_of(start(served, HOOKS["today's"], "ls", "stopped"))
    assert person.put("/v1/stops", json={"run": "stopped"}).is_success
    with ExitStack() as stack:
        for fault in faults:
            stack.enter_context(fault(served))
        calls = {
            (age, command[-30:], expected): start(
                served, hook, command, run or f"{age} {len(command)}"
            )
            for age, hook in HOOKS.items()
            for command, run, expected in [
                (FORCE_PUSH, None, "held this call"),
                (LONG, None, "held this call"),
                (DENIED, None, "rule against this"),
                ("ls", "stopped", "stopped this run"),
                ("ls", None, "None"),  # The guard holds by checking, not by denying everything.
            ]
        }
        for call, hook in calls.items():
            assert call[-1] in str(reply_of(hook)), call
    assert not home.paths.unchecked_calls.exists()


def test_the_hub_puts_back_the_files_that_it_is_found_by(home, served):
    files = (home.paths.address, home.paths.agent_token)
    before = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    eventually(home.paths.address.exists)
    assert [file.read_bytes() for file in files] == before
