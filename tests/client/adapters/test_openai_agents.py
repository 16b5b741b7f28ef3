import asyncio

import pytest
from agents import Agent, RunConfig, Runner, RunState, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

from sayso.client.adapters.openai_agents import Approvals
from tests.support.frameworks import NO, RISKY, add_rule, person

UNTRACED = RunConfig(tracing_disabled=True)


def shell(command: str):
    """Pretend to run a command."""
    return f"ran {command}"


def agent_running(*commands, **options):
    steps = [
        [function_call("shell", {"command": command}, call_id=f"call-{nth}")]
        for nth, command in enumerate(commands)
    ]
    model = ScriptedModel([*steps, [assistant_message("Done.")]])
    return Agent("ops", model=model, tools=[function_tool(shell, **options)])


def told(agent, input="Go."):
    result = asyncio.run(Approvals().run(agent, input, run_config=UNTRACED))
    assert result.final_output == "Done."
    return [item["output"] for item in result.to_input_list() if "output" in item]


def test_an_approval_is_decided_by_a_rule_or_the_person(hub):
    add_rule(hub, "allow", "shell:pwd")
    with person(hub, "yes", NO, None):
        outputs = told(agent_running("pwd", "ls", "ls", "ls", needs_approval=True))
    assert outputs[:2] == ["ran pwd", "ran ls"]
    assert NO[1] in outputs[2]
    assert "not a yes" in outputs[3]


@pytest.mark.parametrize("needs_approval", [False, True])
def test_the_guardrail_holds_a_risky_call_and_never_asks_twice(hub, needs_approval):
    add_rule(hub, "allow", "shell:ls")
    options = {"tool_input_guardrails": [Approvals().guardrail], "needs_approval": needs_approval}
    with person(hub, NO, "yes"):
        harmless, denied, allowed = told(agent_running("ls", RISKY, RISKY, **options))
    assert (harmless, allowed) == ("ran ls", f"ran {RISKY}")
    assert NO[1] in denied


def test_a_streamed_run_that_was_saved_is_resumed(hub):
    agent = agent_running("ls", needs_approval=True)

    async def paused():
        result = Runner.run_streamed(agent, "Go.", run_config=UNTRACED)
        async for _ in result.stream_events():
            pass
        return await RunState.from_string(agent, result.to_state().to_string())

    with person(hub, "yes"):
        assert told(agent, asyncio.run(paused())) == ["ran ls"]
