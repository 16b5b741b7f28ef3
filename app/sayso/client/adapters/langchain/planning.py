"""The middleware that applies a turn's plan. The stored conversation stays as it was said."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, NotRequired, TypeVar, Unpack

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.agents.middleware.types import OmitFromInput, PrivateStateAttr
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.channels.untracked_value import UntrackedValue
from langgraph.prebuilt.tool_node import INVALID_TOOL_NAME_ERROR_TEMPLATE
from langgraph.runtime import Runtime

from sayso.client.adapters.checks import Checks, HubOptions, wait_for
from sayso.client.adapters.langchain.guarding import Outcome, refused
from sayso.client.adapters.langchain.steering import turn_start, words_of
from sayso.client.notes import Project
from sayso.client.places import Place, Workplace, aconnect, connect
from sayso.client.turns import Folder, Turn
from sayso.core.errors import Unavailable
from sayso.core.recall.turns import Tool

Said = TypeVar("Said", HumanMessage, SystemMessage)

_workplace: ContextVar[Workplace | None] = ContextVar("workplace", default=None)


def current_place() -> Workplace:
    """Return this turn's place and its connection. Call it inside a tool.

    Raises `Unavailable` unless the agent has a `TurnPlanner` with places.
    """
    if (workplace := _workplace.get()) is None:
        raise Unavailable("only a tool whose agent has a TurnPlanner with places has a place")
    return workplace


class _State(AgentState[Any]):
    # The plan as plain data, so that a turn that is resumed from a checkpoint keeps it.
    sayso_turn: NotRequired[Annotated[dict[str, Any], OmitFromInput]]
    sayso_workplace: NotRequired[Annotated[Workplace | None, UntrackedValue, PrivateStateAttr]]


class TurnPlanner(AgentMiddleware[_State, Any]):
    """Recalls notes, and picks the skills, tools, place and model for each turn.

    Any of the agent's tools that is not among `optional_tools` is always offered.
    """

    state_schema = _State

    def __init__(
        self,
        *,
        optional_tools: Collection[BaseTool] = (),
        skills: Folder | Sequence[Folder] | None = None,
        places: Sequence[Place] = (),
        place: str | None = None,
        light_model: BaseChatModel | None = None,
        project: Project = None,
        **options: Unpack[HubOptions],
    ) -> None:
        self.tools = list(optional_tools)  # LangChain adds a middleware's tools to the agent's.
        self._skills = skills
        self._places = {each.name: each for each in places}
        self._place = place
        self._light_model = light_model
        self._project = project
        self._checks = Checks(**options)

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        turn = wait_for(self._start(state["messages"]))
        return self._begun(state, turn, turn.connect() if self._places else None)

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        turn = await self._start(state["messages"])
        return self._begun(state, turn, await turn.aconnect() if self._places else None)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return _labelled(request, handler(self._shaped(request)))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return _labelled(request, await handler(self._shaped(request)))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]
    ) -> Outcome:
        if refusal := _if_unknown(request):
            return refusal
        lost = self._lost_place(request.state)
        with _working_in(connect(lost) if lost else request.state.get("sayso_workplace")):
            return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        if refusal := _if_unknown(request):
            return refusal
        lost = self._lost_place(request.state)
        with _working_in(await aconnect(lost) if lost else request.state.get("sayso_workplace")):
            return await handler(request)

    async def _start(self, messages: Sequence[AnyMessage]) -> Turn:
        at = turn_start(messages)
        recent = [
            {"role": "user" if each.type == "human" else "assistant", "text": words_of(each)}
            for each in messages[:at]
            if isinstance(each, HumanMessage | AIMessage) and each.text
        ]
        async with self._checks.client() as client:
            return await client.turns.start(
                "" if at is None else words_of(messages[at]),
                recent_messages=recent,
                project=self._project,
                skills=self._skills,
                tools=[Tool(name=tool.name, description=tool.description) for tool in self.tools],
                places=list(self._places.values()),
                place=self._place,
                light_model=_name_of(self._light_model) if self._light_model else None,
                only=() if at is None else None,
            )

    def _begun(self, state: _State, turn: Turn, workplace: Workplace | None) -> dict[str, Any]:
        at = turn_start(state["messages"])
        kept = turn.model_dump(include={"system", "preface", "model", "label"}) | {
            "message": None if at is None else state["messages"][at].id,
            "withheld": [tool.name for tool in self.tools if tool.name not in turn.tools],
            "place": workplace and workplace.name,
        }
        return {"sayso_turn": kept, "sayso_workplace": workplace}

    def _shaped(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        if not (turn := _turn_in(request.state)):
            return request
        if preface := turn["preface"]:
            request = request.override(
                messages=[
                    _around(each, before=f"{preface}\n\n")
                    if isinstance(each, HumanMessage) and each.id == turn["message"]
                    else each
                    for each in request.messages
                ]
            )
        if names := turn["system"]:
            own = request.system_message
            system = _around(own, after=f"\n\n{names}") if own else SystemMessage(names)
            request = request.override(system_message=system)
        if turn["model"] and self._light_model:
            request = request.override(model=self._light_model)
        withheld = set(turn["withheld"])
        offered = [tool for tool in request.tools if getattr(tool, "name", None) not in withheld]
        return request.override(tools=offered)

    def _lost_place(self, state: Any) -> list[Place]:
        """A checkpoint keeps no connection, and work that was begun in one place stays there."""
        name = _turn_in(state).get("place")
        return [self._places[name]] if name and not state.get("sayso_workplace") else []


def _turn_in(state: Any) -> dict[str, Any]:
    return state.get("sayso_turn") or {}


def _around(message: Said, before: str = "", after: str = "") -> Said:
    content: object
    if isinstance(message.content, str):
        content = before + message.content + after
    else:
        content = [*_blocks(before), *message.content, *_blocks(after)]
    return message.model_copy(update={"content": content})


def _blocks(text: str) -> list[dict[str, str]]:
    return [{"type": "text", "text": text}] if text else []


def _name_of(model: BaseChatModel) -> str:
    names = (getattr(model, field, None) for field in ("model_name", "model", "model_id"))
    return next((name for name in names if name and isinstance(name, str)), model.get_name())


def _labelled(request: ModelRequest[Any], response: ModelResponse[Any]) -> ModelResponse[Any]:
    if label := _turn_in(request.state).get("label"):
        for message in response.result:
            message.response_metadata["sayso_label"] = label
    return response


def _if_unknown(request: ToolCallRequest) -> ToolMessage | None:
    """LangGraph's own words for an unknown tool, whose list must not name the withheld."""
    withheld, name = _turn_in(request.state).get("withheld"), request.tool_call["name"]
    if not withheld or (request.tool is not None and name not in withheld):
        return None
    offered = ", ".join(tool.name for tool in request.runtime.tools if tool.name not in withheld)
    why = INVALID_TOOL_NAME_ERROR_TEMPLATE.format(requested_tool=name, available_tools=offered)
    return refused(request, why)


@contextmanager
def _working_in(workplace: Workplace | None) -> Iterator[None]:
    token = _workplace.set(workplace)
    try:
        yield
    finally:
        _workplace.reset(token)
