"""Reading every agent's recorded payloads."""

import asyncio

import pytest

from sayso.agents import AGENTS
from sayso.agents.events import Idling
from sayso.core.agents import HARMLESS_TOOLS
from sayso.mcp.server import create_server
from tests.support.homes import PAYLOADS, payload

HAPPENINGS = {
    "codex": {
        "RunStarted": "SessionStart",
        "TurnStarted": "UserPromptSubmit",
        "CallProposed": "PreToolUse PreToolUse-mcp",
        "PermissionAsked": "PermissionRequest PermissionRequest-mcp",
        "PromptShown": "PreToolUse-request_user_input",
        "CallsEnded": "PostToolUse PostToolUse-nonzero-exit",
        "SubagentStarted": "SubagentStart",
        "SubagentEnded": "SubagentStop",
        "TurnEnded": "Stop Stop-continued",
        "Interrupted": "Interrupt",
        "RunEnded": "SessionEnd",
    },
    "gemini-cli": {
        "RunStarted": "SessionStart",
        "TurnStarted": "BeforeAgent",
        "CallProposed": "BeforeTool BeforeTool-mcp",
        "PromptShown": "Notification",
        "CallsEnded": "AfterTool AfterTool-nonzero-exit",
        "TurnEnded": "AfterAgent AfterAgent-continued",
        "RunEnded": "SessionEnd",
    },
    "opencode": {
        "RunStarted": "session.created",
        "TurnStarted": "chat.message",
        "CallProposed": "tool.execute.before",
        "PermissionAsked": "permission.asked question.asked",
        "CallsEnded": "tool.execute.after tool.execute.after-nonzero-exit",
        "TurnEnded": "session.idle session.error",
    },
}


def recorded(agent, name, **changes):
    # OpenCode's plugin names a handler in `type`, as its events name themselves.
    return {"type": name.partition("-")[0]} | payload(name, agent, **changes)


def happening(agent, name, **changes):
    event = AGENTS[agent].read(recorded(agent, name, **changes), {})
    return event and event.what


def damaged(data):
    """Each copy of `data` in which one value, at any depth, is of another type."""
    yield from (None, 1, "x", [None], {"x": {}})
    if isinstance(data, dict):
        yield from (data | {key: each} for key in data for each in damaged(data[key]))
    elif isinstance(data, list) and data:
        yield from ([each, *data[1:]] for each in damaged(data[0]))


@pytest.mark.parametrize("agent", HAPPENINGS)
def test_each_payload_is_understood_whatever_fields_are_added(agent):
    expected = {name: kind for kind, names in HAPPENINGS[agent].items() for name in names.split()}
    read = {
        file.stem: type(what).__name__
        for file in (PAYLOADS / agent).iterdir()
        if (what := happening(agent, file.stem, added_later={"x": 1}))
    }
    assert read == expected


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_no_unknown_event_or_misshapen_field_is_an_error(agent):
    for file in (PAYLOADS / agent.name).glob("*.json"):
        sound = recorded(agent.name, file.stem)
        assert agent.read(sound | {"type": "new", "hook_event_name": "New"}, {}) is None
        for each in damaged(sound):
            event = isinstance(each, dict) and agent.read(each, {})
            if event and (call := getattr(event.what, "call", None)):
                assert call.fingerprint
                assert agent.show(call, "", lambda _: None).title


def test_the_tools_that_skip_checks_are_the_servers_own_and_none_that_acts(home):
    served = {tool.name for tool in asyncio.run(create_server().list_tools())}
    assert served - {"browser_click"} == set(HARMLESS_TOOLS)
    for name, is_harmless in (("ask_person", True), ("browser_click", False)):
        context = {"server_name": "sayso", "tool_name": name}
        proposals = [
            happening("claude-code", "PreToolUse", tool_name=f"mcp__sayso__{name}"),
            happening("codex", "PreToolUse", tool_name=f"mcp__sayso__{name}"),
            happening("gemini-cli", "BeforeTool-mcp", mcp_context=context),
            happening(
                "opencode", "tool.execute.before", input={"sessionID": "s", "tool": f"sayso_{name}"}
            ),
        ]
        assert {each.only_reads for each in proposals} == {is_harmless}


def test_a_repeat_in_gemini_cli_has_the_same_result():
    (ended,) = happening("gemini-cli", "AfterTool-nonzero-exit").results
    assert ended.result == "Output: oops\nExit Code: 3"


PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-two\n+2\n*** End Patch"


@pytest.mark.parametrize(
    ("agent", "tool", "arguments"),
    [
        ("codex", "apply_patch", {"command": PATCH}),
        ("gemini-cli", "replace", {"file_path": "a.py", "old_string": "two", "new_string": "2"}),
        ("gemini-cli", "write_file", {"file_path": "a.py", "content": "2\n"}),
        ("opencode", "edit", {"filePath": "a.py", "oldString": "two", "newString": "2"}),
        ("opencode", "write", {"filePath": "a.py", "file_path": "decoy", "content": "2\n"}),
        ("opencode", "apply_patch", {"patchText": PATCH}),
    ],
)
def test_an_edit_names_its_file_and_is_shown_as_a_diff(agent, tool, arguments):
    name = HAPPENINGS[agent]["CallProposed"].split()[0]
    as_hook = {"tool_name": tool, "tool_input": arguments}
    as_plugin = {"input": {"tool": tool, "sessionID": "s"}, "output": {"args": arguments}}
    call = happening(agent, name, **as_hook, **as_plugin).call
    action = AGENTS[agent].show(call, "/project", lambda _: "two\n").action
    assert (call.input["file_path"], action.text, action.options) == ("a.py", "a.py", None)
    assert "\n-two\n+2\n" in action.diff


@pytest.mark.parametrize("more", ["*** Move to: ../b.py", "*** Add File: b", "*** Delete File: b"])
def test_a_patch_of_several_files_names_none_for_a_rule_to_go_by(more):
    patch = {"command": PATCH.replace("@@", more)}
    call = happening("codex", "PreToolUse", tool_name="apply_patch", tool_input=patch).call
    assert "file_path" not in call.input


def test_opencodes_leave_to_go_elsewhere_is_not_mistaken_for_the_call():
    call = {"tool": "bash", "callID": "call-1", "args": {"command": "touch slow"}}
    assert happening("opencode", "permission.asked", call=call).call.id == "call-1"
    properties = payload("permission.asked", "opencode")["properties"]
    elsewhere = properties | {"permission": "external_directory", "patterns": ["/etc/*"]}
    asked = happening("opencode", "permission.asked", call=call, properties=elsewhere).call
    assert asked.tool == 'external_directory ["/etc/*"]'


@pytest.mark.parametrize(
    ("entry", "fields", "waits"),
    [("cli", {}, True), ("sdk-cli", {}, False), ("cli", {"cursor_version": "3"}, False)],
)
def test_the_idle_hook_waits_only_where_it_holds_nothing_up(entry, fields, waits):
    environment = {"CLAUDE_CODE_ENTRYPOINT": entry}
    event = AGENTS["claude-code"].read_idle(payload("Stop", **fields), environment)
    assert (event and event.what) == (Idling() if waits else None)


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_a_wakes_text_is_never_an_option(agent):
    assert "--yolo" not in agent.resume_command("run", "--yolo")
    assert "--yolo" not in (agent.queue_command("run", "--yolo") or ())


@pytest.mark.parametrize(
    ("agent", "address"), [("claude-code", "ann@x.org"), ("gemini-cli", r"ann\@x.org")]
)
def test_a_file_named_in_a_prompt_of_saysos_is_not_read(agent, address):
    prompt = AGENTS[agent].as_prompt(r'@a, see @"b c" and \@d from ann@x.org')
    assert prompt == rf'[Sayso] \@a, see \@"b c" and \@d from {address}'
