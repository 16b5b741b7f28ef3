import asyncio
from typing import Literal, TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel

import sayso
from sayso.client.adapters.langgraph import Interrupts
from tests.support.chat_models import calls, scripted, tool_results
from tests.support.frameworks import NO, add_rule, person

THREAD = {"configurable": {"thread_id": "one"}}
GO = {"messages": [("user", "Go.")]}


class State(TypedDict, total=False):
    a: object
    b: object


class Launch(BaseModel):
    size: Literal["trial", "full"]
    nodes: int
    regions: list[Literal["eu", "us"]]
    dry_run: bool
    name: str | None


@tool
def preview(page: str):
    """Preview a page."""
    return f"previewed {page}"


def graph_of(**nodes):
    """Its nodes run side by side, and each keeps what its function returns."""
    graph = StateGraph(State)
    for key, work in nodes.items():
        graph.add_node(f"find_{key}", lambda _, *, key=key, work=work: {key: work()})
        graph.add_edge(START, f"find_{key}")
    return graph.compile(checkpointer=InMemorySaver())


def reviewed(*pages, mode="batched", review=True):
    model = scripted(calls(*(("preview", {"page": page}) for page in pages)), "Done.")
    middleware = HumanInTheLoopMiddleware({"preview": review}, interrupt_mode=mode)
    return create_agent(model, [preview], middleware=[middleware], checkpointer=InMemorySaver())


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_the_middleware_s_calls_are_each_allowed_or_denied(hub, mode):
    def reply(request):
        return "yes" if "about" in request["action"]["text"] else NO

    with person(hub, reply, reply):
        output = Interrupts().invoke(reviewed("about", "prices", mode=mode), GO, THREAD)
    denied, previewed = sorted(tool_results(output), key=lambda text: text.startswith("prev"))
    assert (previewed, output["messages"][-1].text) == ("previewed about", "Done.")
    assert NO[1] in denied


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_rule_answers_but_only_with_a_decision_that_is_allowed(hub, mode):
    def run(*allowed):
        agent = reviewed("about", mode=mode, review={"allowed_decisions": list(allowed)})
        return tool_results(Interrupts().invoke(agent, GO, THREAD))

    add_rule(hub, "allow", "tool:preview")
    assert run("approve") == ["previewed about"]
    assert "only once edited" in run("edit", "reject")[0]
    with person(hub, {"answer": ["It is up already."]}):
        assert run("respond") == ["It is up already."]


def test_an_interrupt_is_an_approval_or_the_form_that_its_schema_describes(hub):
    def ask_twice():
        return interrupt("Launch?"), interrupt(
            {"question": "How?", "cost": 310}, response_schema=Launch
        )

    form = {"q1": ["full"], "q2": ["8"], "q3": ["eu", "us"], "q4": ["no"], "q5": ["heron"]}
    with person(hub, "no", form) as asked:
        output = asyncio.run(Interrupts().ainvoke(graph_of(a=ask_twice), {}, THREAD))
    launch = Launch(size="full", nodes=8, regions=["eu", "us"], dry_run=False, name="heron")
    assert tuple(output["a"]) == (False, launch)
    assert [each["title"] for each in asked] == ["Launch?", "How?"]
    assert ["details.json" in str(each) for each in asked] == [False, True]


def test_an_unanswered_interrupt_stays_paused_and_is_resumed_later(hub):
    graph = graph_of(a=lambda: interrupt("A?"), b=lambda: interrupt("B?"))
    with person(hub, "yes", None, None) as asked, pytest.raises(sayso.Denied, match="not a yes"):
        Interrupts().invoke(graph, {}, THREAD)
    with person(hub, "yes") as again:
        assert Interrupts().invoke(graph, None, THREAD) == {"a": True, "b": True}
    assert again[0]["title"] == asked[1]["title"]


def test_a_graph_that_streams_is_resumed_with_the_answers(hub):
    graph = graph_of(a=lambda: interrupt("Name?", response_schema=str))
    [paused] = graph.stream({}, THREAD)
    with person(hub, {"answer": ["heron"]}):
        resume = Interrupts().answer(paused["__interrupt__"])
    assert list(graph.stream(resume, THREAD)) == [{"find_a": {"a": "heron"}}]


def test_with_no_hub_a_reviewed_call_does_not_run():
    [refusal] = tool_results(Interrupts().invoke(reviewed("about"), GO, THREAD))
    assert "no Sayso hub" in refusal
