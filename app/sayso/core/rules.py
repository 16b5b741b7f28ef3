"""Remembered rules: allow or deny, for a permission key within a scope."""

from enum import StrEnum

from sayso.core.values import Flag, LongText, Seconds, Text, Value


class Tier(StrEnum):
    TRIVIAL = "trivial"  # Runs unasked.
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"  # Always asked.


class Scope(StrEnum):
    RUN = "run"
    PROJECT = "project"
    BOT = "bot"
    EVERYWHERE = "everywhere"


class Permission(Value):
    """What a request asks leave for, as `{action_type}:{context_key}`."""

    key: LongText
    tier: Tier


class Remember(Value):
    """Makes a rule of an answer. With no scope: the request's project, or else its bot."""

    scope: Scope | None = None
    prefix: Text | None = None  # In place of a shell command's exact text.
    lasts: Seconds | None = None
    false_alarm: Flag = False  # This exact command, which the risk check held, is safe here.
