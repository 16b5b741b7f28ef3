import asyncio

import pytest
from pydantic_ai import Agent, ModelResponse, ModelRetry, TextPart, Tool, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from sayso.client.adapters.pydantic_ai import Approvals
from tests.support.frameworks import NO, RISKY, add_rule, person


def shell(command: str):
    """Pretend to run a command."""
    if command == "jest":
        raise ModelRetry("jest: command not found")
    return f"ran {command}"


def told(*commands, **options):
    parts = iter(
        [*(ToolCallPart("shell", {"command": each}) for each in commands), TextPart("Done.")]
    )
    model = FunctionModel(lambda messages, info: ModelResponse([next(parts)]))
    agent = Agent(model, tools=[Tool(shell, **options)], capabilities=[Approvals()])
    result = asyncio.run(agent.run("Go."))
    assert result.output == "Done."
    said = [part for message in result.all_messages() for part in message.parts]
    return [part.content for part in said if part.part_kind == "tool-return"]


def test_an_approval_is_decided_by_a_rule_or_the_person_and_asked_once(hub):
    add_rule(hub, "allow", "shell:pwd")
    with person(hub, "yes", NO, None):
        outputs = told("pwd", RISKY, "ls", "ls", requires_approval=True)
    assert outputs[:2] == ["ran pwd", f"ran {RISKY}"]
    assert NO[1] in outputs[2]
    assert "not a yes" in outputs[3]


def test_any_other_tool_meets_the_risk_check(hub):
    with person(hub, NO, "yes"):
        harmless, denied, allowed = told("ls", RISKY, RISKY)
    assert (harmless, allowed) == ("ran ls", f"ran {RISKY}")
    assert NO[1] in denied


@pytest.mark.parametrize("command", ["npm test", "jest"])
def test_calls_feed_the_stuck_check_even_if_they_raise(hub, command):
    told(*[command] * 6, max_retries=9)
    assert hub.posted()["kind"] == "stuck"
