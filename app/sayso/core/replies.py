"""Replies in text, such as `always yes k3f9`, and what Sayso says back.

A message is read whole or not at all: one word outside the grammar makes it prose, which decides
nothing. So neither "don't approve k3f9" nor a quote of one of Sayso's own messages can answer.
"""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from sayso.core.errors import InvalidInput
from sayso.core.text import clip, reveal
from sayso.core.values import Flag, Name, Text, Value

MAX_REPLY_CHARS = 2_000
MAX_SHOWN_AT_ONCE = 500
# What appears by itself, such as an alert, cannot have been read sooner than this.
READING_TIME = timedelta(seconds=5)
HOW_TO_REPLY = "Reply like `yes ID`, `ID no`, `always yes ID` or `no all`."

_VERDICTS = {"yes": True, "approve": True, "allow": True, "no": False, "deny": False}
_WORD = re.compile(r"\[ *\w+ *\]|\{ *\w+ *\}|\( *\w+ *\)|[\w'’-]+|\n|\S")
_ID = re.compile(r"(?=.*[0-9])[a-z][a-z0-9]{3,8}")

# Each word stands as one sign, so that the grammar is a regular expression over signs.
_VERDICT, _ALWAYS, _REQUEST, _ALL = "VAI*"
_SIGNS = {
    **dict.fromkeys(_VERDICTS, _VERDICT),
    **dict.fromkeys((",", "and", "&"), ","),
    **dict.fromkeys(("\n", ";", ".", "!"), ";"),
    "always": _ALWAYS,
    "all": _ALL,
    ":": ":",
}
_IDS = "I(?:,{0,2}I)*"
_CLAUSE = re.compile(rf"(?:A?V:?(?:{_IDS}|\*)|{_IDS}:?A?V)")


@dataclass(frozen=True)
class Instruction:
    request: str | None  # None stands for `all`.
    yes: bool
    always: bool = False


class Reply(Value):
    text: Text


class Shown(Value):
    """Requests that a front end has put before the person, and that `all` may therefore cover."""

    requests: Annotated[tuple[Name, ...], Field(max_length=MAX_SHOWN_AT_ONCE)]
    unprompted: Flag = False  # They appeared by themselves, so they count after a reading time.


class Remark(Value):
    """One decision, or why none was made."""

    request: str | None = None
    decided: bool = False
    text: str


class Acknowledgement(Value):
    """What a reply in words decided, with a remark on each request."""

    understood: bool = True  # False for what is not a reply at all.
    remarks: tuple[Remark, ...]

    @property
    def decided(self) -> list[str]:
        """The ids of the requests that the reply settled."""
        return [each.request for each in self.remarks if each.decided and each.request]

    def __str__(self) -> str:
        return "\n".join(
            f"{each.request}: {each.text}" if each.request else each.text for each in self.remarks
        )


def parse_reply(text: str) -> list[Instruction]:
    """What the message says, in order. Raises InvalidInput, with the reason, for anything else."""
    if len(text) > MAX_REPLY_CHARS:
        raise InvalidInput(f"a reply has at most {MAX_REPLY_CHARS:,} characters")
    words = _WORD.findall("\n".join(text.lower().splitlines()))
    signs = "".join(map(_sign_of, words))
    instructions = [
        instruction
        for clause in _clauses(signs)
        for instruction in _instructions(words[clause], signs[clause])
    ]
    if not instructions:
        raise InvalidInput("the message holds no answer")
    return list(dict.fromkeys(instructions))


def _sign_of(word: str) -> str:
    if word in _SIGNS:
        return _SIGNS[word]
    if _ID.fullmatch(_unbracketed(word)):
        return _REQUEST
    raise InvalidInput(f"“{reveal(clip(word, 12))}” is neither a request's id nor part of a reply")


def _unbracketed(word: str) -> str:
    return word.strip("[]{}() ")


def _clauses(signs: str) -> tuple[slice, ...]:
    """The one way to cut the message into clauses. A guess could approve the wrong request."""
    end = len(signs)
    readings: dict[int, list[tuple[slice, ...]]] = {end: [()]}  # Of what follows each position.
    for start in reversed(range(end)):
        if signs[start] in ",;":
            readings[start] = readings[start + 1]
            continue
        readings[start] = [
            (slice(start, stop), *rest)
            for stop in range(start + 1, end + 1)
            if readings[stop] and _CLAUSE.fullmatch(signs, start, stop)
            for rest in readings[stop]
        ][:2]
    if not readings[0]:
        raise InvalidInput("each yes or no needs an id or `all` beside it, and each id a yes or no")
    if len(readings[0]) > 1:
        raise InvalidInput("it is unclear which id takes which answer; give each its own line")
    return readings[0][0]


def _instructions(words: list[str], signs: str) -> list[Instruction]:
    yes, always = _VERDICTS[words[signs.index(_VERDICT)]], _ALWAYS in signs
    if _ALL not in signs:
        ids = (word for word, sign in zip(words, signs, strict=True) if sign == _REQUEST)
        return [Instruction(_unbracketed(each), yes, always) for each in ids]
    if always:
        raise InvalidInput("`always` takes ids, not `all`")
    return [Instruction(None, yes)]
