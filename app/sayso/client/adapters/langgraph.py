"""LangGraph's interrupts, answered in Sayso: your own, and the human-in-the-loop middleware's."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command, GraphOutput, Interrupt

from sayso.client.adapters.checks import Checks, Denied, Options, wait_for, why_not
from sayso.client.adapters.forms import Form
from sayso.client.drafts import File, as_json
from sayso.core.actions import as_text
from sayso.core.errors import SaysoError
from sayso.core.permits.rules import Tier
from sayso.core.text import one_line

Graph = Pregel[Any, Any, Any, Any]

_TITLE_KEYS = ("title", "question", "message", "instruction", "prompt")
_MAX_TITLE_CHARS = 300


class Interrupts:
    """Runs a graph with a checkpointer, and asks the person at each interrupt. See `Options`."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._checks = Checks(**options)

    def invoke(self, graph: Graph, input: Any, config: RunnableConfig, **kwargs: Any) -> Any:
        """Run `graph.invoke`, resuming after each interrupt, and return the final output.

        With None for `input`, it continues a paused thread. Raises `Denied`, and leaves the thread
        paused, if an interrupt of the graph's own is not answered.
        """
        while paused := _interrupts_in(output := graph.invoke(input, config, **kwargs)):
            input = self.answer(paused)
        return output

    async def ainvoke(self, graph: Graph, input: Any, config: RunnableConfig, **kwargs: Any) -> Any:
        """As `invoke`, with `graph.ainvoke`."""
        while paused := _interrupts_in(output := await graph.ainvoke(input, config, **kwargs)):
            input = await self.aanswer(paused)
        return output

    def answer(self, interrupts: Sequence[Interrupt[Any]]) -> Command[Any]:
        """Ask the person about `interrupts`, and return the command that resumes the answered ones.

        Raises `Denied` if none was answered.
        """
        return wait_for(self.aanswer(interrupts))

    async def aanswer(self, interrupts: Sequence[Interrupt[Any]]) -> Command[Any]:
        """As `answer`, without blocking."""
        outcomes = await asyncio.gather(*map(self._resolve, interrupts), return_exceptions=True)
        failures = [each for each in outcomes if isinstance(each, BaseException)]
        for failure in failures:
            if len(failures) == len(outcomes) or not isinstance(failure, SaysoError):
                raise failure
        paired = zip(interrupts, outcomes, strict=True)
        return Command(
            resume={one.id: its for one, its in paired if not isinstance(its, SaysoError)}
        )

    async def _resolve(self, interrupt: Interrupt[Any]) -> object:
        schema = interrupt.response_schema if isinstance(interrupt.response_schema, dict) else {}
        match interrupt.value:
            case {"action_requests": [*actions], "review_configs": [*configs]}:
                allowed = {each["action_name"]: each["allowed_decisions"] for each in configs}
                deciding = (self._decide(action, allowed[action["name"]]) for action in actions)
                return {"decisions": await asyncio.gather(*deciding)}
            case {"type": "tool_approval", "name": str(), "args": dict()} as action:
                return await self._decide(action, _decisions_in(schema))
        return await self._ask(interrupt.value, Form(schema))

    async def _decide(self, action: Mapping[str, Any], allowed: Sequence[str]) -> dict[str, str]:
        if "approve" in allowed:
            if ruling := await self._checks.check(action["name"], action["args"], Tier.MEDIUM):
                return {"type": "approve"}
            refusal = ruling.refusal
        elif "respond" in allowed:
            words = await self._ask(action["args"], Form({"type": "string"}), action["name"])
            return {"type": "respond", "message": str(words)}
        else:
            refusal = f"{action['name']} may run only once edited, which Sayso cannot do."
        for decision in ("reject", "respond"):
            if decision in allowed:
                return {"type": decision, "message": refusal}
        raise Denied(refusal)

    async def _ask(self, value: object, form: Form, otherwise: str = "Go on?") -> object:
        """Whatever the title cannot hold is shown in full beside it."""
        data = as_json(value)
        named = [data.get(key) for key in _TITLE_KEYS] if isinstance(data, dict) else [data]
        said = next((text for text in named if isinstance(text, str) and one_line(text)), otherwise)
        title = one_line(said, _MAX_TITLE_CHARS)
        is_whole = data in (None, title) or (isinstance(data, dict) and [*data.values()] == [title])
        name = "details.txt" if isinstance(data, str) else "details.json"
        files = [] if is_whole else [File(name, as_text(data, indent=2))]
        result = await self._checks.ask(title, questions=form.questions, files=files)
        if result.decision is None or result.decision.declined:
            raise Denied(why_not(result))
        return form.filled(result)


def _interrupts_in(output: object) -> Sequence[Interrupt[Any]]:
    if isinstance(output, GraphOutput):
        return output.interrupts
    return output.get("__interrupt__", ()) if isinstance(output, dict) else ()


def _decisions_in(schema: Mapping[str, Any]) -> list[str]:
    """A per-call interrupt names the decisions that it allows only in its schema."""
    if "discriminator" in schema:
        return list(schema["discriminator"]["mapping"])
    return [schema["properties"]["type"]["const"]]
