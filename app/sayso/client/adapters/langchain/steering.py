"""Messages from Sayso, as part of an agent's conversation."""

import logging
from collections.abc import Sequence
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage
from langgraph.runtime import Runtime

from sayso.client.adapters.checks import Checks, RunOptions, wait_for
from sayso.core.bots.messages import Message
from sayso.core.errors import SaysoError

logger = logging.getLogger(__name__)

_WORDS = "sayso_words"
_IS_HINT = "sayso_is_hint"


class Hints(AgentMiddleware[Any, Any]):
    """Before each model call, adds the messages that steer the running turn."""

    def __init__(self, **options: Unpack[RunOptions]) -> None:
        self._checks = Checks(**options)

    def before_model(self, state: AgentState[Any], runtime: Runtime[Any]) -> dict[str, Any] | None:
        return wait_for(self.abefore_model(state, runtime))

    async def abefore_model(
        self, state: AgentState[Any], runtime: Runtime[Any]
    ) -> dict[str, Any] | None:
        try:
            async with self._checks.client() as client:
                hints = [*map(as_input, await client.messages.hints(run=self._checks.run))]
        except SaysoError as error:
            logger.info("the turn goes on without hints: %s", error)
            return None
        for hint in hints:
            hint.response_metadata[_IS_HINT] = True
        return {"messages": hints} if hints else None


def as_input(message: Message) -> HumanMessage:
    """Turn a message from `client.messages.next()` into a turn's input.

    The model is told who wrote it. The decision model's jobs see only its text.
    """
    return HumanMessage(message.for_model, response_metadata={_WORDS: message.text})


def words_of(message: BaseMessage) -> str:
    return str(message.response_metadata.get(_WORDS, message.text))


def turn_start(messages: Sequence[AnyMessage]) -> int | None:
    """The index of the message that began the latest turn."""
    starts = (
        at
        for at, each in enumerate(messages)
        if isinstance(each, HumanMessage) and _IS_HINT not in each.response_metadata
    )
    return max(starts, default=None)
