"""Moments, as people write and read them."""

import re
from datetime import UTC, datetime, time, timedelta

from sayso.core.durations import parse_duration

_END = datetime(3000, 1, 1, tzinfo=UTC)  # Windows knows no local time much past it.
_HALF_A_YEAR = timedelta(days=183)
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


def future_time(text: str, now: datetime) -> datetime:
    """The moment in `in 20m`, or in ISO 8601 with a zone. Raises ValueError, saying why."""
    written = text.strip()
    if written.lower().startswith("in "):
        span = timedelta(seconds=min(parse_duration(written[3:]), (_END - now).total_seconds() + 1))
    else:
        span = _with_zone(written) - now
    if span <= timedelta():
        raise ValueError(f"must be in the future; it is now {now.isoformat(timespec='seconds')}")
    if span >= _END - now:
        raise ValueError(f"must be before the year {_END.year}")
    return now.astimezone(UTC) + span


def in_local_zone(when: datetime | timedelta | str, now: datetime) -> str:
    """What `future_time` reads, from what only means something in this machine's zone."""
    if isinstance(when, timedelta):
        return f"in {when.total_seconds():f}" if when > timedelta() else (now + when).isoformat()
    try:
        if isinstance(when, str) and (clock := _CLOCK.fullmatch(when.strip())):
            when = _next(time(int(clock[1]), int(clock[2])), now)
        moment = datetime.fromisoformat(when.strip()) if isinstance(when, str) else when
        return (moment if moment.tzinfo else moment.astimezone()).isoformat()
    except (ValueError, OverflowError, OSError):
        return str(when)


def clock_time(moment: datetime, now: datetime | None = None) -> str:
    """`15:30` today, else `26 Dec 15:30`, and the year if it is far. In this machine's zone."""
    local, today = moment.astimezone(), (now or datetime.now(UTC)).astimezone().date()
    if local.date() == today:
        return f"{local:%H:%M}"
    year = f" {local.year}" * (abs(local.date() - today) > _HALF_A_YEAR)
    return f"{local.day} {local:%b}{year} {local:%H:%M}"


def _with_zone(written: str) -> datetime:
    try:
        moment = datetime.fromisoformat(written.upper())
    except ValueError:
        raise ValueError('write a time like "2030-01-31T15:30:00Z" or "in 20m"') from None
    if moment.tzinfo is None:
        raise ValueError("needs a time zone, such as Z or +01:00")
    return moment


def _next(clock: time, now: datetime) -> datetime:
    today = datetime.combine(now.astimezone().date(), clock)
    return today if today.astimezone() > now else today + timedelta(days=1)
