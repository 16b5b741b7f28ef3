"""Remembered rules: allow or deny, for a permission key within a scope."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from sayso.core.errors import InvalidInput
from sayso.core.permits import kinds
from sayso.core.values import Flag, LongText, Name, Seconds, Text, Value

SHELL = "shell:"
EDIT = "edit:"
RETRY = "retry:"  # Then a digest of the call, a space and its text.

_KEY = re.compile(r"[^\s:]{1,200}:.*\S.*", re.DOTALL)
_SUBJECTS = {
    "shell": "the command “{}”",
    "powershell": "the PowerShell command “{}”",
    "edit": "edits to {}",
    "fetch": "fetching pages from {}",
    "tool": "the tool {}",
}


class Tier(StrEnum):
    TRIVIAL = "trivial"  # Runs unasked.
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"  # Always asked, and never remembered.


class Effect(StrEnum):
    ALLOW = "allow"
    DENY = "deny"


class Scope(StrEnum):
    RUN = "run"
    PROJECT = "project"
    BOT = "bot"
    EVERYWHERE = "everywhere"


def _check_key(key: str) -> str:
    if not _KEY.match(key[:1_000]):
        raise ValueError("write a permission key as type:context, such as label:bugs")
    return key


Key = Annotated[LongText, AfterValidator(_check_key)]


def command_of(key: str) -> str | None:
    """The command line that a key stands for, if it is a shell's."""
    return key.removeprefix(SHELL) if key.startswith(SHELL) else None


class Permission(Value):
    """What a request asks leave for, as `{action_type}:{context_key}`."""

    key: Key
    tier: Tier


@dataclass(frozen=True)
class Place:
    """Where a call is made, which decides the rules that reach it."""

    bot: str
    run: str | None = None
    project: str | None = None

    @property
    def scopes(self) -> dict[Scope, str]:
        """Each scope that it lies in, narrowest first, with that scope's name."""
        names = {Scope.RUN: self.run, Scope.PROJECT: self.project, Scope.BOT: self.bot}
        return {scope: name for scope, name in names.items() if name} | {Scope.EVERYWHERE: ""}

    @property
    def usual_scope(self) -> Scope:
        return Scope.PROJECT if self.project else Scope.BOT


class Remember(Value):
    """Makes a rule of an answer. With no scope: the request's project, or else its bot."""

    scope: Scope | None = None
    prefix: Text | None = None  # In place of a shell command's exact text.
    lasts: Seconds | None = None
    false_alarm: Flag = False  # This exact command, which the risk check held, is safe here.
    by_kind: Flag = False  # Allows all calls of its kind, such as pushes to main.


class Terms(Value):
    """What a rule says."""

    effect: Effect
    key: Key
    is_prefix: Flag = False
    scope: Scope = Scope.EVERYWHERE
    within: Text = ""  # The run, project or bot.

    @model_validator(mode="after")
    def _check_scope(self) -> Self:
        if self.scope is Scope.EVERYWHERE and self.within:
            raise ValueError("within: a rule for everywhere takes none")
        if self.scope is not Scope.EVERYWHERE and not self.within:
            raise ValueError(f"within: name the {self.scope}")
        return self

    @property
    def what(self) -> str:
        return self.key + " …" * self.is_prefix

    @property
    def where(self) -> str:
        words = {Scope.RUN: "in run", Scope.PROJECT: "in", Scope.BOT: "for"}
        return f"{words[self.scope]} {self.within}" if self.within else "everywhere"

    @property
    def subject(self) -> str:
        """What it covers, in words: "pushes to main", "edits to /shop/app.py"."""
        kind, _, rest = self.key.partition(":")
        if self.is_prefix:
            return f"commands that begin with “{rest}”"
        if self.key.startswith(RETRY):
            return f"one retry of “{rest.partition(' ')[2]}”"
        if self.key.startswith(kinds.KIND):
            with suppress(InvalidInput):  # A bot may have called its own type of action "kind".
                return kinds.name_of(self.key)
        return _SUBJECTS.get(kind, "the action “{key}”").format(rest, key=self.key)

    @property
    def sentence(self) -> str:
        """The whole rule in words, such as "Allow pushes to main in shop"."""
        where = {
            Scope.RUN: "in one conversation",
            Scope.PROJECT: "in " + re.split(r"[\\/]", self.within.rstrip("\\/"))[-1],
        }
        return f"{self.effect.capitalize()} {self.subject} {where.get(self.scope, self.where)}"


class NewRule(Terms):
    """What a person sends to make a rule."""

    lasts: Seconds | None = None
    person: Name | None = None  # Whose bots it is for, if not the sender's.


class Rule(Terms):
    id: str
    false_alarm: bool = False
    made_by: str
    created_at: datetime
    expires_at: datetime | None = None
    uses: int = 0
    used_at: datetime | None = None

    @property
    def lifts_holds(self) -> bool:
        """Whether it outranks the risk check."""
        return self.false_alarm or (self.key.startswith(kinds.KIND) and self.key != kinds.EDITS)


class RuleUse(Value):
    """A call that a rule decided."""

    at: datetime
    bot: str
    key: str
