"""What differs on Windows, with Windows' own Python. Wine stands in for the system."""

import json
import re
import shutil
import sys

import psutil
import pytest

from sayso.agents.quoting import command_line
from tests.platforms.machine import DRIVE_C, decision_of, native, printed_by, program
from tests.platforms.screen import until

pytestmark = pytest.mark.on("wine")

PYTHON = r"C:\Python\python.exe"
PRINT_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"
AWKWARD = ["%MY_TOKEN%", "$MY_TOKEN", "*", "~", "two words", "a&b", "pä日"]


def test_a_question_and_its_answer_pass_as_written(machine):
    machine.start_sayso("serve", "--port", "0")
    title, secret = "Send $MY_TOKEN and %MY_TOKEN%?", "pä日".encode()
    asking = machine.start(*program("sayso"), "ask", title, "--secret", MY_TOKEN="dummy-123")
    [request] = until(machine.waiting, "the request")
    assert request["title"] == title
    machine.sayso("answer", request["id"], input=secret, SAYSO_TOKEN=machine.token)
    assert printed_by(asking).removesuffix(b"\n") == secret


def test_run_hands_on_its_arguments_as_written(machine):
    words = ("run", "--", PYTHON, "-c", PRINT_ARGUMENTS, *AWKWARD)
    assert json.loads(machine.sayso(*words, MY_TOKEN="dummy-123")) == AWKWARD


def test_run_finds_a_batch_file_and_quotes_for_it(machine):
    (machine.user / "tools").mkdir()
    (machine.user / "tools" / "tool.cmd").write_text(f'@{PYTHON} -c "{PRINT_ARGUMENTS}" %*\r\n')
    variables = {"WINEPATH": native(machine.user / "tools"), "MY_TOKEN": "dummy-123"}
    assert json.loads(machine.sayso("run", "--", "tool", *AWKWARD, **variables)) == AWKWARD


def test_a_file_is_replaced_once_its_reader_has_closed_it(machine):
    script = """if True:
        import os, pathlib, threading
        from sayso.system.files import write_atomically
        path = pathlib.Path("address")
        write_atomically(path, b"old")
        reader = path.open()
        try:
            os.replace("sayso/tray.ini", path)
        except PermissionError:
            threading.Timer(0.5, reader.close).start()
            write_atomically(path, b"new")
    """
    machine.run(*program("python"), "-c", script)
    assert (machine.user / "address").read_bytes() == b"new"


def test_a_held_call_ends_with_its_agent(machine):
    machine.start_sayso("serve", "--port", "0")
    # Any program will do for an agent, but one that the hub takes for a shell or a launcher.
    python = DRIVE_C / "Python" / "python.exe"
    (agent := python.with_name("claude.exe")).write_bytes(python.read_bytes())
    run_hook = "import subprocess, sys; subprocess.run(sys.argv[1:])"
    hook = program("sayso-hook")[1]
    machine.hold_force_push("wine", native(agent), "-c", run_hook, hook, "claude-code")
    [process] = [each for each in psutil.process_iter() if each.name() == agent.name]
    process.kill()
    until(lambda: not machine.waiting(), "the request to be withdrawn")


def test_the_connected_hook_runs_in_cmd_under_a_folder_with_spaces_and_accents(machine):
    machine.start_sayso("serve", "--port", "0")
    machine.sayso("connect", "claude-code", "--yes", CLAUDE_CONFIG_DIR=native(machine.user))
    hooks = json.loads((machine.user / "settings.json").read_bytes())["hooks"]
    command = hooks["PreToolUse"][0]["hooks"][0]["command"]
    assert re.fullmatch(r"[\w:/.~ -]+", command, re.ASCII)  # So no shell needs quotes.
    hook = machine.hold_force_push("wine", "cmd", "/d", "/s", "/c", command, SAYSO_HOME="")
    machine.sayso("answer", machine.waiting()[0]["id"], "no", SAYSO_TOKEN=machine.token)
    assert decision_of(hook) == "deny"


@pytest.mark.parametrize("shell", ["cmd", "bash", "pwsh"])
def test_a_folder_with_no_short_name_is_quoted_for_every_shell(machine, shell):
    """Git Bash and Windows' PowerShell do not run under Wine, so Linux's read the same line."""
    folder = machine.user / "O'Neil & (Co)"
    folder.mkdir()
    words = [native(folder / "tool.exe"), "-c", "print(__import__('sys').argv[1])", "a b/c"]
    line = command_line(words, powershell=False, platform="win32")  # On Linux it finds none.
    if shell == "cmd":
        shutil.copy(DRIVE_C / "Python/python.exe", folder / "tool.exe")
        run = f"import subprocess; subprocess.run({line!r}, shell=True, check=True)"
        printed = machine.run("wine", PYTHON, "-c", run, WINEPATH=r"C:\Python")
    else:
        (folder / "tool.exe").symlink_to(sys.executable)
        path = f"{sys.prefix}/bin:/usr/bin"
        printed = machine.run("env", shell, "-c", line.replace("C:", str(DRIVE_C)), PATH=path)
    assert printed.strip() == b"a b/c"


def test_agents_share_a_tool_server_and_one_s_end_withdraws_only_its_request(machine):
    machine.start_sayso("serve", "--port", "0")
    (machine.user / "plan.md").write_text("# Plan")
    peer = {"name": "agent", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": peer}

    def send(agent, method, params, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        agent.stdin.write(json.dumps(message).encode() + b"\n")
        agent.stdin.flush()

    def asking(**arguments):
        agent = machine.start(*program("sayso"), "mcp")
        send(agent, "initialize", opening, id=0)
        assert "result" in json.loads(agent.stdout.readline())
        send(agent, "notifications/initialized", {})
        send(agent, "tools/call", {"name": "ask_person", "arguments": arguments}, id=1)
        return agent

    first = asking(title="First?")
    others = [asking(title="pä日?"), asking(title="With a file?", files=["plan.md"])]
    until(lambda: len(machine.waiting()) == 3, "the requests")
    assert len(list(machine.home.glob("mcp/*.address"))) == 1
    first.stdin.close()
    first.wait()
    until(lambda: len(machine.waiting()) == 2, "the withdrawal")
    assert {request["title"] for request in machine.waiting()} == {"pä日?", "With a file?"}
    for request in machine.waiting():
        machine.sayso("answer", request["id"], "yes", SAYSO_TOKEN=machine.token)
    for agent in others:
        assert json.loads(agent.stdout.readline())["result"]["structuredContent"]["approved"]
