"""What each agent's payloads say of how a call went, and of work left in the background."""

import pytest

from sayso.agents import AGENTS


def heard(agent, **payload):
    return AGENTS[agent].read({"session_id": "s", **payload}, {}).what


def how(ended):
    (result,) = ended.results
    return result.failed, result.exit_code, result.hits


@pytest.mark.parametrize(
    ("event", "tool", "fields", "expected"),
    [
        ("PostToolUse", "Edit", {"tool_response": {"newString": "error"}}, (False, None, None)),
        (
            "PostToolUse",
            "Grep",
            {"tool_response": {"numFiles": 0, "numLines": 4}},
            (False, None, 4),
        ),
        ("PostToolUse", "Glob", {"tool_response": {"numFiles": 0}}, (False, None, 0)),
        ("PostToolUseFailure", "Bash", {"error": "Exit code 3\noops"}, (True, 3, None)),
    ],
)
def test_claude_code_says_how_a_call_went(event, tool, fields, expected):
    assert how(heard("claude-code", hook_event_name=event, tool_name=tool, **fields)) == expected


def test_gemini_gives_an_exit_code_and_codex_says_nothing():
    response = {"llmContent": "Output: oops\nExit Code: 3\nProcess Group PGID: 1"}
    call = {"tool_name": "run_shell_command", "tool_response": response}
    assert how(heard("gemini-cli", hook_event_name="AfterTool", **call)) == (True, 3, None)
    call = {"tool_name": "Bash", "tool_response": "oops"}
    assert how(heard("codex", hook_event_name="PostToolUse", **call)) == (None, None, None)


def is_paused_by(**task):
    tasks = [{"id": "1", "status": "running", **task}]
    return heard("claude-code", hook_event_name="Stop", background_tasks=tasks).still_working


@pytest.mark.parametrize(
    "command",
    [
        "npm run dev",
        "cd web && pnpm start",
        "npm run build && npm run preview",
        "python -m http.server 8000",
        "python manage.py runserver",
        "uvicorn app:api --reload",
        "node server.js",
        "npx vite",
        "tsc -w",
        "npm test -- --watch",
        "npm run test:watch",
        "cargo watch -x check",
        "tail -f log/development.log",
        "docker compose up",
    ],
)
def test_a_server_or_watcher_does_not_pause_the_turn(command):
    assert not is_paused_by(type="shell", command=command)


@pytest.mark.parametrize(
    "command",
    [
        "npm run build",
        "vite build --mode dev",
        "cd server && pytest 2>/dev/null",
        "pnpm --filter server test",
        "gh pr checks 12 --watch",
        "gh run watch 77",
        "docker compose up -d",
        "git commit -m 'start the dev server'",
        "sleep 60",
        "python train.py",
    ],
)
def test_a_command_that_ends_pauses_the_turn(command):
    assert is_paused_by(type="shell", command=command)


def test_other_tasks_go_by_their_type_or_description():
    assert is_paused_by(type="subagent", description="Start the dev server")
    assert is_paused_by(type="MCP task")
    assert not is_paused_by(type="monitor")
    assert not is_paused_by(type="shell", command="./bin/shop", description="Start the API server")
