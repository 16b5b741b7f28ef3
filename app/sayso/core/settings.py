"""What the person can set, with the defaults."""

import re
from datetime import datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from sayso.core.phone import PhoneSettings
from sayso.core.requests import DEFAULT_TIMEOUT
from sayso.core.shortcuts import DEFAULT_SHORTCUT, Shortcut
from sayso.core.values import Flag, Seconds, Text, Value

# `connect` gives the agent's hooks twice this long, so that Sayso's deny always comes first.
MAX_HOLD_SECONDS = 12 * 3_600

_HOURS = re.compile(r"([01]?\d|2[0-3]):([0-5]\d) ?[-–] ?([01]?\d|2[0-3]):([0-5]\d)")


def _check_hours(text: str) -> str:
    if text and not _HOURS.fullmatch(text):
        raise ValueError('write the hours like "22:00-07:00"')
    return text


def _check_shortcut(text: str) -> str:
    return text and str(Shortcut.parse(text))


def _check_hold(seconds: float) -> float:
    if seconds > MAX_HOLD_SECONDS:
        raise ValueError("must be at most 12h")
    return seconds


# Anything but a plain `true` leaves the bot audible: silence must never be an accident.
OnlyIfTrue = Annotated[bool, BeforeValidator(lambda value: value is True)]


class General(Value):
    native_notifications: Flag = True
    sounds: Flag = True
    quiet_hours: Annotated[Text, AfterValidator(_check_hours)] = ""
    shortcut: Annotated[Text, AfterValidator(_check_shortcut)] = DEFAULT_SHORTCUT  # "" is none.
    agent_timeout: Annotated[Seconds, AfterValidator(_check_hold)] = DEFAULT_TIMEOUT
    when_unchecked: Literal["run", "deny"] = "run"  # The hook reads it, when no hub answers.
    keep_evidence_days: Annotated[int, Field(strict=True, ge=1, le=36_500)] = 30
    keep_history_days: Annotated[int, Field(strict=True, ge=0, le=36_500)] = 0  # 0 is for ever.

    @property
    def quiet_span(self) -> tuple[time, time] | None:
        if not (found := _HOURS.fullmatch(self.quiet_hours)):
            return None
        start_hour, start_minute, end_hour, end_minute = map(int, found.groups())
        return time(start_hour, start_minute), time(end_hour, end_minute)

    def quiet_until(self, now: datetime) -> datetime | None:
        """When the quiet hours end, if local time `now` lies within them."""
        if self.quiet_span is None:
            return None
        start, end = self.quiet_span
        clock = now.time()
        if not (start <= clock < end if start <= end else clock >= start or clock < end):
            return None
        today = datetime.combine(now.date(), end, now.tzinfo)
        return today if clock < end else today + timedelta(days=1)


class BotSettings(Value):
    muted: OnlyIfTrue = False
    hidden: OnlyIfTrue = False
    resume_command: Text = ""  # Run when a wake of this bot falls due.


def _as_table(value: Any) -> Any:
    return value if isinstance(value, dict) else {}


BackendName = Literal["embedded", "typesafe", "openrouter", "vercel", "ollama", "llama.cpp"]


class ModelSettings(Value):
    enabled: Flag = True
    backend: BackendName = "embedded"
    urls: dict[BackendName, Text] = Field(default_factory=dict)
    models: dict[BackendName, Text] = Field(default_factory=dict)
    built_in_fallback: Flag = True  # The built-in risk check answers when another backend cannot.
    relay_url: Text = ""
    model_folder: Text = ""
    jobs: dict[str, Flag] = Field(default_factory=dict)
    trust_my_orders: Flag = True  # What the person ordered in the conversation is not held.


class Folders(Value):
    notes: dict[str, tuple[Text, ...]] = Field(default_factory=dict)  # By project.
    skills: tuple[Text, ...] = ()


Megabytes = Annotated[int, Field(strict=True, ge=1, le=10_000_000)]


class CopySettings(Value):
    enabled: Flag = True
    max_call_mb: Megabytes = 500
    max_total_mb: Megabytes = 5_000
    keep_days: Annotated[int, Field(strict=True, ge=1, le=36_500)] = 14


class TeamHub(Value):
    url: Text = ""  # Its token is in the keyring.


class Settings(Value):
    general: General = General()
    team_hub: TeamHub = TeamHub()
    bots: dict[str, Annotated[BotSettings, BeforeValidator(_as_table)]] = Field(
        default_factory=dict
    )
    decision_model: ModelSettings = ModelSettings()
    copies: CopySettings = CopySettings()
    phone: PhoneSettings = PhoneSettings()
    folders: Folders = Folders()

    def bot(self, name: str) -> BotSettings:
        return self.bots.get(name, BotSettings())
