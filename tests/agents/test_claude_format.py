"""The agents that copy Claude Code's hook format: their payloads, limits and files."""

import json
import subprocess
import tomllib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from sayso import hook, look
from sayso.agents import AGENTS, events
from sayso.agents.connection_status import State, statuses
from sayso.agents.installing import Installation
from sayso.agents.self_test import dangerous_call
from sayso.agents.transcripts import TurnMarks, last_reply
from sayso.core.permits.permissions import key_of
from sayso.decider import risk
from tests.support.homes import PAYLOADS


@pytest.fixture
def here(home):
    return Installation.here(home.paths)


def apply(changes):
    for change in changes:
        change.apply()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def read(name, event, **fields):
    known = {"hook_event_name": event, "session_id": "run", "conversation_id": "run", "cwd": "/p"}
    return AGENTS[name].read(known | fields, {})


def state(home, name):
    return next(each for each in statuses(home.paths, ()) if each.agent.name == name).state


@pytest.mark.parametrize(("name", "turns"), [("droid", 0), ("kimi", 1), ("qwen", 1)])
def test_a_recorded_turn_has_three_calls_one_end_and_no_prompt(name, turns):
    lines = (PAYLOADS / name / "turn.jsonl").read_text().splitlines()
    found = (AGENTS[name].read(json.loads(line)["payload"], {}) for line in lines)
    whats = [event.what for event in found if event]
    kinds = [type(what) for what in whats]
    assert [kinds.count(kind) for kind in (events.TurnStarted, events.TurnEnded)] == [turns, 1]
    assert not {events.PromptShown, events.PermissionAsked} & set(kinds)
    assert [key_of(what.call) for what in whats if isinstance(what, events.CallProposed)] == [
        f"shell:touch {file}.txt" for file in ("ok", "denied", "slow")
    ]


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("copilot", "Edit", {"path": "a.py", "old_str": "old", "new_str": "new"}),
        ("copilot", "Write", {"path": "a.py", "file_text": "new\n", "file_path": "decoy.py"}),
        ("copilot", "Edit", "*** Begin Patch\n*** Update File: a.py\n-old\n+new\n*** End Patch"),
        ("cursor", "Write", {"path": "a.py", "contents": "new\n"}),
        ("droid", "Create", {"file_path": "a.py", "content": "new\n"}),
        ("droid", "Edit", {"file_path": "a.py", "old_str": "old", "new_str": "new"}),
        ("kimi", "Edit", {"path": "a.py", "old_string": "old", "new_string": "new"}),
        ("pi", "edit", {"path": "a.py", "edits": [{"oldText": "old", "newText": "new"}]}),
        ("qwen", "write_file", {"file_path": "a.py", "content": "new\n"}),
    ],
)
def test_an_edit_has_the_same_key_and_diff_in_every_agent(name, tool, arguments):
    call = read(name, hook.CALLS[name][1], tool_name=tool, tool_input=arguments).what.call
    assert key_of(call, "/p") == "edit:/p/a.py"
    assert "-old\n+new" in AGENTS[name].show(call, "/p", lambda _: "old\n").action.diff


@pytest.mark.parametrize(
    ("name", "tool", "argument"),
    [
        ("cursor", "Shell", "working_directory"),
        ("kimi", "Bash", "cwd"),
        ("qwen", "run_shell_command", "directory"),
    ],
)
def test_a_command_is_judged_in_the_folder_that_it_names(name, tool, argument):
    arguments = {"command": "rm -r data", argument: "../q"}
    assert read(name, hook.CALLS[name][1], tool_name=tool, tool_input=arguments).folder == "/q"
    assert read(name, hook.CALLS[name][1], tool_name="Write", tool_input=arguments).folder == "/p"


DELETION = "*** Begin Patch\n*** Delete File: sub/my work\n*** End Patch"


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("kimi", "Bash", {"command": "rm 'my work'", "cwd": "sub"}),
        ("cursor", "Shell", {"command": "rm 'my work'", "cwd": "sub"}),
        ("pi", "bash", {"command": "rm 'sub/my work'", "workdir": "sub"}),  # It ignores that.
        ("pi", "write", {"path": "sub/my work", "content": "", "cwd": "sub"}),
        ("pi", "write", {"path": "@sub/my\u00a0work", "content": ""}),
        ("pi", "write", {"path": "file://PROJECT/sub/my%20work", "content": ""}),
        ("copilot", "Bash", json.dumps({"command": "rm 'sub/my work'"})),
        ("copilot", "files-write-file", {"path": "PROJECT/sub/my work", "content": ""}),
        ("droid", "ApplyPatch", {"input": DELETION}),
        ("droid", "ApplyPatch", {"patch": DELETION}),
    ],
)
def test_the_look_finds_the_file_that_the_agent_would_destroy(tmp_path, name, tool, arguments):
    put(work := tmp_path / "sub" / "my work", "mine")
    given = json.loads(json.dumps(arguments).replace("PROJECT", str(tmp_path)))
    event = read(name, hook.CALLS[name][1], cwd=str(tmp_path), tool_name=tool, tool_input=given)
    place = look.Workplace(Path(event.folder), tmp_path, datetime.now(UTC))
    call = event.what.call
    assert look.look_at(call.tool, call.input, place).losses().paths == (work,)


def test_one_command_in_two_folders_is_two_calls():
    given = ({"command": "rm -r data", "cwd": folder} for folder in "ab")
    a, b = (read("kimi", "PreToolUse", tool_name="Bash", tool_input=each) for each in given)
    assert a.what.call.fingerprint != b.what.call.fingerprint


@pytest.mark.parametrize(
    ("name", "tool", "arguments", "usual"),
    [
        ("copilot", "mongodb-drop-database", {}, "mcp__mongodb__drop-database"),
        ("copilot", "my-hub-delete_repository", {}, "mcp__my-hub__delete_repository"),
        ("copilot", "my-db-drop-database", {}, "mcp__my__db-drop-database"),
        ("droid", "mongodb___drop-database", {}, "mcp__mongodb__drop-database"),
        ("cursor", "MCP:execute_sql", '{"query": "drop table users"}', "MCP:execute_sql"),
    ],
)
def test_a_destructive_mcp_call_is_seen_as_one(name, tool, arguments, usual):
    call = read(name, hook.CALLS[name][1], tool_name=tool, tool_input=arguments).what.call
    assert call.tool == usual
    assert risk.worst(risk.findings(call.tool, call.input)).level is risk.Level.HIGH


@pytest.mark.parametrize(
    ("name", "event", "result"),
    [
        (
            "copilot",
            "PostToolUse",
            {"tool_result": {"text_result_for_llm": "<shellId: 1 completed with exit code 2>"}},
        ),
        ("cursor", "postToolUse", {"tool_output": '{"exitCode": 2, "stdout": ""}'}),
        ("kimi", "PostToolUseFailure", {"error": {"message": "Command failed with exit code: 2."}}),
        ("pi", "PostToolUseFailure", {"tool_response": "Command exited with code 2"}),
        ("qwen", "PostToolUseFailure", {"error": "Exit Code: 2\nProcess Group PGID: 17"}),
    ],
)
def test_a_failed_command_has_its_exit_code_and_nothing_that_changes_each_time(name, event, result):
    (found,) = read(name, event, tool_name="Bash", tool_input={}, **result).what.results
    assert (found.failed, found.exit_code) == (True, 2)
    assert "1" not in found.result


@pytest.mark.parametrize("name", ["claude-code", "codex", "copilot", "droid", "pi", "qwen"])
def test_what_keeps_a_turn_going_never_comes_back_as_the_persons_prompt(name):
    sent = AGENTS[name].keep_going("Push it, @secrets.txt")["reason"]
    assert read(name, "UserPromptSubmit", prompt=sent).what.continues


@pytest.mark.parametrize(("name", "gives_up_after"), [("kimi", 600), ("qwen", 60)])
def test_the_hub_and_then_the_hook_end_a_hold_before_the_agent_gives_up(name, gives_up_after):
    assert AGENTS[name].max_hold_seconds + 5 <= hook.MAX_WAIT_SECONDS[name] <= gives_up_after - 10
    assert gives_up_after <= AGENTS[name].hook_timeout < 1_000


@pytest.mark.parametrize("name", AGENTS)
def test_disconnecting_leaves_no_file_that_connecting_made(home, here, name):
    apply(AGENTS[name].connect(replace(here, hook=Path("/earlier/sayso-hook"))))
    apply(AGENTS[name].connect(here))
    apply(AGENTS[name].disconnect(here))
    left = [path for path in home.user.rglob("*") if path.is_file()]
    assert [path for path in left if ".sayso-backup-" not in path.name] == []


OTHERS_HOOKS = {
    "copilot": '{"version": 1, "hooks": {"Stop": [{"command": "beep"}]}}',
    "cursor": '{\n  "version": 1, // Mine\n  "hooks": {"stop": [{"command": "beep"}]}\n}\n',
    "droid": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "beep"}]}]}}',
    "kimi": '# Mine\n[[hooks]]\nevent = "Stop"\ncommand = "beep"\n\n# Last\n[tui]\na = 1\n',
    "qwen": '{"hooks": {"Stop": [{"hooks": [{"command": "beep"}]}]}, "mcpServers": {}}',
}


@pytest.mark.parametrize("layout", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("name", OTHERS_HOOKS)
def test_the_persons_own_hooks_stay_and_their_file_comes_back_as_it_was(here, name, layout):
    agent, before = AGENTS[name], layout(OTHERS_HOOKS[name])
    put(path := agent.settings_files()[0], before)
    apply(agent.connect(here))
    assert (agent.is_installed(), "beep" in path.read_text()) == (True, True)
    assert agent.connect(here) == []
    apply(agent.disconnect(here))
    assert path.read_bytes() == before.encode()


@pytest.mark.parametrize(
    ("name", "index", "before"),
    [
        ("kimi", 0, 'hooks = []\nmodel = "a"\n'),
        ("kimi", 0, '[[hooks]]\ncommand = "a"\n[tui]\n[[hooks]]\ncommand = "b"\n'),
        ("codex", 1, 'model = "a"\n\n\n'),
        ("cursor", 0, '{"hooks": {}}'),
    ],
)
def test_a_file_that_connecting_had_to_reshape_comes_back_as_it_was(here, name, index, before):
    put(path := AGENTS[name].settings_files()[index], before)
    apply(AGENTS[name].connect(here))
    apply(AGENTS[name].disconnect(here))
    assert path.read_text() == before


def test_kimi_gets_no_timeout_that_would_drop_its_hooks_and_names_one_of_the_persons(home, here):
    put(path := AGENTS["kimi"].settings_files()[0], "hooks = []\n")
    apply(AGENTS["kimi"].connect(here))
    assert max(each["timeout"] for each in tomllib.loads(path.read_text())["hooks"]) == 600
    put(path, path.read_text() + '[[hooks]]\nevent = "Stop"\ncommand = "beep"\ntimeout = 601\n')
    assert state(home, "kimi") is State.FAULTY


def test_an_event_that_droids_hooks_file_would_hide_is_hooked_there(home, here):
    settings, _, own, _ = AGENTS["droid"].settings_files()
    apply(AGENTS["droid"].connect(here))
    put(own, mine := {"PreToolUse": [{"hooks": [{"type": "command", "command": "beep"}]}]})
    assert state(home, "droid") is State.FAULTY
    apply(AGENTS["droid"].connect(here))
    assert "PreToolUse" not in settings.read_text()
    assert len(json.loads(own.read_text())["PreToolUse"]) == 2
    apply(AGENTS["droid"].disconnect(here))
    assert json.loads(own.read_text()) == mine


@pytest.mark.parametrize("name", ["claude-code", "codex", "qwen"])
def test_hooks_from_before_the_status_line_are_no_fault_and_connecting_adds_it(home, here, name):
    apply(AGENTS[name].connect(here))
    path = AGENTS[name].settings_files()[0]
    without = lambda found: {k: v for k, v in found.items() if k != "statusMessage"}  # noqa: E731
    put(path, json.loads(path.read_text(), object_hook=without))
    assert state(home, name) is State.UNHEARD
    apply(AGENTS[name].connect(here))
    assert "waiting for you" in path.read_text()


@pytest.mark.parametrize("program", [None, "/removed/sayso-hook"])
def test_cursor_fails_closed_but_goes_on_with_no_hub_or_no_sayso(home, here, program):
    apply(AGENTS["cursor"].connect(replace(here, hook=Path(program)) if program else here))
    (entry,) = json.loads(AGENTS["cursor"].settings_files()[0].read_text())["hooks"]["preToolUse"]
    call = json.dumps(dangerous_call(AGENTS["cursor"]))
    done = subprocess.run(
        ["sh", "-c", entry["command"]], input=call, capture_output=True, text=True
    )
    assert entry["failClosed"]
    assert (done.returncode, json.loads(done.stdout)) == (0, {"permission": "allow"})


@pytest.mark.parametrize("content", [None, b"", b"\xff{cut", b"[1]\n" + b"[" * 100_000])
def test_a_transcript_that_cannot_be_read_gives_no_reply(tmp_path, content):
    if content is not None:
        (tmp_path / "log").write_bytes(content)
    assert last_reply(tmp_path / "log", 0, lambda entry: "a reply") == ""


def test_a_late_write_of_older_entries_is_not_taken_for_the_turns_end(tmp_path, monkeypatch):
    def write(*entries):
        with (tmp_path / "log").open("a") as log:
            log.writelines(json.dumps(entry) + "\n" for entry in entries)

    begin, end = {"type": "begin"}, {"type": "end"}
    write(begin, {"text": "First turn."}, end, begin, {"text": "Let me look."})
    clock = SimpleNamespace(time=lambda: 0, sleep=lambda _: write({"text": "Done."}, end))
    monkeypatch.setattr("sayso.agents.transcripts.time", clock)
    marks = TurnMarks("begin", "end")
    assert last_reply(tmp_path / "log", 0, lambda entry: entry.get("text"), marks) == "Done."
