"""What a check reports. Nothing is found wanting without a cure."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Sayso works, with less.
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    part: str
    health: Health
    text: str


def ok(part: str, text: str) -> Finding:
    return Finding(part, Health.OK, text)


def note(part: str, text: str, *, cure: str) -> Finding:
    return Finding(part, Health.NOTE, f"{text.rstrip('.')}; {cure}")


def fault(part: str, text: str, *, cure: str) -> Finding:
    return Finding(part, Health.FAULT, f"{text.rstrip('.')}; {cure}")
