"""LangChain's own fake model, which here also keeps what it was sent."""

from itertools import count

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from pydantic import Field

_IDS = count()


class Scripted(GenericFakeChatModel):
    model_name: str = "usual"
    prompts: list = Field(default_factory=list)
    offered: list = Field(default_factory=list)

    def bind_tools(self, tools, **_):
        self.offered.append([tool.name for tool in tools])
        return self

    def _generate(self, messages, *args, **kwargs):
        self.prompts.append([(message.type, message.content) for message in messages])
        return super()._generate(messages, *args, **kwargs)


def scripted(*replies, name="usual"):
    return Scripted(messages=iter(replies), model_name=name)


def calls(*named):
    """A reply that calls tools, each given as its name and its arguments."""
    made = [{"name": name, "args": args, "id": f"call-{next(_IDS)}"} for name, args in named]
    return AIMessage("", tool_calls=made)


def tool_results(output):
    return [message.text for message in output["messages"] if message.type == "tool"]
