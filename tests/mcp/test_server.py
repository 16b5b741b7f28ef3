"""The MCP server, with the official client."""

import asyncio
import json
import signal

import mcp
import pytest

from sayso.mcp.server import create_server
from tests.support.answering import answering
from tests.support.waiting import PATIENCE


def call(tool, **arguments):
    async def run():
        async with mcp.Client(create_server()) as agent:
            return await agent.call_tool(tool, arguments)

    return asyncio.run(run())


def test_over_stdio_it_lists_its_tools_asks_and_withdraws_what_is_cancelled(hub):
    environment = hub.home.environment | {"CLAUDE_CODE_SESSION_ID": "session-1"}
    program = mcp.StdioServerParameters(
        command="sayso", args=["mcp"], env=environment, cwd=hub.home.user
    )

    async def run():
        peer = mcp.types.Implementation(name="claude-code", version="1")
        async with mcp.Client(program, client_info=peer) as agent:
            tools = (await agent.list_tools()).tools
            with answering(hub, "no", note="Not today."):
                told = await agent.call_tool("ask_person", {"title": "Deploy?"})
            asking = asyncio.create_task(agent.call_tool("ask_person", {"title": "Delete?"}))
            request = await asyncio.to_thread(hub.opened, 2)
            asking.cancel()
            return tools, told.structured_content, await asyncio.to_thread(hub.ended, request)

    tools, told, cancelled = asyncio.run(run())
    names = {"ask_person", "request_help", "request_secret", "notify_person"}
    assert {tool.name for tool in tools if len(tool.description) > 100} >= names
    assert (told["approved"], told["decision"]["note"]) == (False, "Not today.")
    assert (cancelled["status"], cancelled["run"]) == ("withdrawn", "session-1")


@pytest.mark.parametrize("ending", ["closed input", signal.SIGTERM, signal.SIGINT])
def test_the_server_s_exit_withdraws(hub, ending):
    server = hub.home.start("sayso", "mcp")

    def send(method, params, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        print(json.dumps(message), file=server.stdin, flush=True)

    peer = {"name": "agent", "version": "1"}
    send(
        "initialize",
        {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": peer},
        id=1,
    )
    server.stdout.readline()
    send("notifications/initialized", {})
    send("tools/call", {"name": "request_help", "arguments": {"title": "Sign in"}}, id=2)
    request = hub.opened()
    server.stdin.close() if ending == "closed input" else server.send_signal(ending)
    server.wait(PATIENCE)
    assert hub.get(request)["status"] == "withdrawn"


def test_questions_and_files_reach_the_person_and_answers_the_model(hub):
    (hub.home.user / "plan.md").write_text("# Plan")
    questions = [
        {
            "id": "size",
            "prompt": "Size?",
            "options": [{"value": "big", "starts": "8 GPUs"}, "small"],
        },
        {"id": "risk", "prompt": "Risk?", "type": "score", "options": ["low", "high"]},
        {"id": "why", "prompt": "Why?", "type": "text"},
    ]
    answers = {"size": ["big"], "risk": ["high"], "why": ["now"]}
    with answering(hub, answers):
        result = call("ask_person", title="Go?", questions=questions, files=["~/plan.md"])
    assert result.structured_content["answers"] == answers
    assert result.structured_content["decision"]["positions"] == {"risk": 1}
    assert hub.opened()["evidence"]["files"][0]["name"] == "plan.md"


def test_help_and_notices(hub):
    with answering(hub, {"help": ["done"]}):
        assert call("request_help", title="Sign in").structured_content["approved"]
    assert not call("notify_person", body="It broke.", kind="failed").is_error
    assert hub.posted()["body"] == "It broke."


def test_the_model_is_told_that_silence_is_no_yes(hub):
    told = call("ask_person", title="Go?", timeout=0.01).structured_content
    assert (told["approved"], told["answers"]) == (False, {"approve": ["uncertain"]})
    assert "not a yes" in told["advice"]


def test_it_shows_signs_of_life_while_it_waits(hub, monkeypatch):
    monkeypatch.setattr("sayso.mcp.calls._PROGRESS_SECONDS", 0.02)

    async def on_progress(*_):
        await asyncio.to_thread(lambda: hub.answer(hub.opened()))

    async def run():
        async with mcp.Client(create_server()) as agent:
            asked = {"title": "Go?", "timeout": "20s"}
            return await agent.call_tool("ask_person", asked, progress_callback=on_progress)

    assert asyncio.run(run()).structured_content["approved"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({}, "no Sayso hub"), ({"timeout": "soon"}, "timeout"), ({"files": ["x"]}, "cannot read x")],
)
def test_an_error_reaches_the_model_as_text(home, arguments, cause):
    result = call("ask_person", title="Go?", **arguments)
    assert result.is_error
    assert cause in result.content[0].text
