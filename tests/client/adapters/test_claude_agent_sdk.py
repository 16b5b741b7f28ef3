"""The real SDK and the Claude Code inside it, with a scripted model and a scratch home."""

import asyncio
import os
from contextlib import closing
from unittest import mock

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

from sayso.client.adapters.claude_agent_sdk import with_sayso
from tests.support.agents import Claude
from tests.support.frameworks import NO, add_rule, person
from tests.support.mock_models import shell, tool

HELD = "git push --force origin main; touch {}"  # The scratch folder is no repository.
QUESTION = {
    "question": "Which region?",
    "header": "Region",
    "multiSelect": False,
    "options": [{"label": name, "description": "A region."} for name in ("Europe", "Asia")],
}


def run(claude, mode):
    async def converse():
        options = ClaudeAgentOptions(cwd=claude.project, permission_mode=mode)
        async with ClaudeSDKClient(with_sayso(options, bot="coder")) as client:
            await client.query("Go.")
            return [message async for message in client.receive_response()]

    # The SDK hands its own environment on to Claude Code.
    with mock.patch.dict(os.environ, claude.home.environment | claude.environment, clear=True):
        assert not asyncio.run(converse())[-1].is_error
    return sorted(path.name for path in claude.project.iterdir())


def test_its_prompts_and_questions_are_answered_once_each(hub, home):
    add_rule(hub, "allow", "shell:touch ruled")
    commands = ("touch ruled", "touch denied", "touch allowed", HELD.format("held"))
    script = [*map(shell, commands), tool("AskUserQuestion", {"questions": [QUESTION]})]
    replies = (NO, "yes", "yes", {"q1": ["Asia"]})
    with closing(Claude(home, *script)) as claude, person(hub, *replies) as asked:
        assert run(claude, "default") == ["allowed", "held", "ruled"]
    assert {(each["bot"], each["project"]) for each in asked} == {("coder", str(claude.project))}
    assert claude.model.saw(NO[1])
    assert '"Which region?"="Asia"' in str(claude.model.turns[-1].body["messages"][-2:])


def test_a_risky_call_is_held_where_claude_never_prompts(hub, home):
    script = [shell("touch harmless"), shell(HELD.format("denied"))]
    with closing(Claude(home, *script)) as claude, person(hub, NO):
        assert run(claude, "bypassPermissions") == ["harmless"]
    assert claude.model.saw(NO[1])
