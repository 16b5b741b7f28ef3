"""Lengths of time: as people write and read them, and between retries."""

import re
from collections.abc import Iterator

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_MAX_LENGTH_CHARS = 60  # Matching takes quadratic time.
_PART = re.compile(
    r"(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)


def parse_duration(text: str) -> float:
    """Seconds in `90`, `20m` or `1h 30m`. Raises ValueError for anything else."""
    written = text.strip().lower()
    if re.fullmatch(r"\d+(\.\d+)?", written):
        return float(written)
    if not 0 < len(written) <= _MAX_LENGTH_CHARS or _PART.sub("", written).strip():
        raise ValueError(f"{text[:40]!r} is not a duration; write seconds, or like 20m or 1h30m")
    return sum(float(amount) * _UNITS[unit[0]] for amount, unit in _PART.findall(written))


def roughly(seconds: float) -> str:
    """`20 s`, `4 min`, `3 h` or `2 d`."""
    for unit, size in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(0, int(seconds))} s"


def countdown(seconds: float) -> str:
    """`9:41` within the last hour, rougher before that."""
    if seconds >= 3_600:
        return roughly(seconds)
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"


def backoff(first: float, limit: float, factor: float = 2) -> Iterator[float]:
    """Yield the seconds to wait before each retry, growing from `first` to `limit`."""
    while True:
        yield first
        first = min(first * factor, limit)
