import asyncio
import threading

import mcp
import pytest

import sayso
from sayso.mcp.server import create_server


def test_execute_runs_what_is_approved_on_the_caller_s_thread_and_sums_up(hub):
    def send(action):
        assert threading.current_thread() is threading.main_thread()
        return {"share": 1 / action.payload["parts"]}

    with sayso.Client(bot="books") as client:
        for parts in (2, 0):
            client.actions.queue("report", "Send", {"parts": parts}, tier="trivial")
        client.actions.queue("chart", "Has no executor", tier="trivial")
        asked = client.actions.queue("report", "Ask first", key="billing")
        assert client.actions.pending() == [asked]
        assert client.check_permission("report:billing").verdict == "ask"
        summary = client.actions.execute({"report": send})
        assert str(summary) == "1 done, 1 failed, 1 pending"
        assert summary.done[0].result == {"share": 0.5}
        assert summary.failed[0].result.startswith("ZeroDivisionError")
        assert str(client.actions.execute({"report": send})) == "1 pending"


def test_an_interrupted_executor_is_not_run_again(hub):
    async def interrupted(action):
        raise asyncio.CancelledError

    async def run():
        async with sayso.AsyncClient(bot="books") as client:
            await client.actions.queue("report", "Send", tier="trivial")
            with pytest.raises(asyncio.CancelledError):
                await client.actions.execute(interrupted)
            hub.clock.skip(minutes=1)
            return await client.actions.execute(interrupted)

    assert str(asyncio.run(run())) == "1 with outcome unknown"


def test_a_model_proposes_claims_and_finishes_through_mcp(hub):
    async def run():
        async with mcp.Client(create_server()) as agent:

            async def use(tool, **arguments):
                told = (await agent.call_tool(tool, arguments)).structured_content
                return told.get("result", told) if len(told) == 1 else told

            assert (await use("check_permission", key="report:billing"))["verdict"] == "ask"
            await use("queue_action", type="report", description="Send", key="billing")
            assert await use("claim_action") == "No approved action is left."
            await asyncio.to_thread(lambda: hub.answer(hub.opened(), remember={}))
            assert (await use("check_permission", key="report:billing"))["verdict"] == "allow"
            await use("finish_action", id=(await use("claim_action"))["id"], ok=True, result="Sent")
            return await use("list_actions")

    [action] = asyncio.run(run())
    assert (action["status"], action["result"]) == ("done", "Sent")
