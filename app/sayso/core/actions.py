"""A tool call: as the agent made it, and as the person is shown it."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from sayso.core.credentials import mask_text
from sayso.core.text import clip_middle, storable
from sayso.core.values import Flag, Line, LongText, Text, Value, digest_of

_STEP_TEXT_LIMIT = 900
_ESCALATION = re.compile(r"sandbox(?!_?(?:id|name))|escalat|additional_permissions", re.IGNORECASE)


@dataclass(frozen=True)
class ToolCall:
    tool: str
    input: Any
    id: str | None = None
    subagent: str | None = None
    unread: str | None = None  # Why `input` does not show all that it will do. It is then held.

    @property
    def fingerprint(self) -> str:
        """What recognises a call in the events that carry no id."""
        return digest_of([self.subagent, self.tool, self.input])

    @property
    def leaves_sandbox(self) -> bool:
        """Whether it asks to run outside the agent's sandbox."""
        arguments = self.input if isinstance(self.input, dict) else {}
        return any(
            value and value != "use_default" and _ESCALATION.search(name)
            for name, value in arguments.items()
        )


class Risk(Value):
    level: Literal["low", "medium", "high"]
    reason: Line | None = None
    held: Flag = False  # The call would have run unasked, but for the risk check.
    tampers: Flag = False  # It would answer for the person, or change or disable Sayso.
    depends_on_state: Flag = False  # On the disk or git, so no hold of it is a false alarm.
    kinds: tuple[Line, ...] = ()  # Rules for all of these would let a call like it pass.

    @property
    def shown(self) -> str:
        return f"{self.level.capitalize()} risk" + (f": {self.reason}" if self.reason else "")


class Action(Value):
    """`text` is the whole command, or else the call's target or arguments."""

    tool: Line
    text: LongText
    diff: LongText | None = None
    options: LongText | None = None  # Arguments that `text` and `diff` leave out.
    folder: Text | None = None
    purpose: Text | None = None


class Step(Value):
    """A finished call, cut down to what shows how it went. None means that nobody said."""

    tool: Line
    input: Text = ""
    result: Text = ""
    failed: bool | None = None
    exit_code: int | None = None
    hits: int | None = None  # How many things a search found.
    batch: int | None = None  # Shared by the calls that the model sent together.

    @classmethod
    def of(cls, tool: str, tool_input: object, result: object, **known: int | None) -> "Step":
        if isinstance(tool_input, dict) and isinstance(tool_input.get("command"), str):
            tool_input = tool_input["command"]  # A reworded description makes no new command.
        texts = {"tool": tool, "input": _brief(tool_input), "result": _brief(result)}
        return cls.model_validate(texts | known)

    def masked(self) -> "Step":
        texts = {"input": mask_text(self.input), "result": mask_text(self.result)}
        return self.model_copy(update=texts)


def as_text(data: object, *, indent: int | None = None) -> str:
    """A string as it is, and anything else as JSON."""
    if not isinstance(data, str):
        data = "" if data is None else json.dumps(data, indent=indent, ensure_ascii=False)
    return storable(data)


def _brief(data: object) -> str:
    return clip_middle(as_text(data), _STEP_TEXT_LIMIT)
