"""Places to work, and connecting to the first that accepts."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.core.errors import InvalidInput, Unavailable


@dataclass(frozen=True)
class Place:
    """Somewhere that a bot can work, such as this computer or a VM.

    Attributes:
        name: Unique among the turn's places.
        description: What it suits. The decision model picks by this.
        connect: Returns whatever the bot works through there, and raises if it cannot.
        reachable: A flag, or a function that gives one.
    """

    name: str
    description: str
    connect: Callable[[], Any] = lambda: None
    reachable: bool | Callable[[], bool] = True

    def is_reachable(self) -> bool:
        """Return `reachable`, calling it if it is a function. An error counts as no."""
        try:
            return bool(self.reachable() if callable(self.reachable) else self.reachable)
        except Exception:
            return False


@dataclass(frozen=True)
class Workplace:
    """The place that was connected to, and what its `connect` returned."""

    name: str
    connection: Any


def connect(places: Sequence[Place]) -> Workplace:
    """The first of `places` that connects. Raises Unavailable, with every reason."""
    failures = {}
    for place in places:
        if inspect.iscoroutinefunction(place.connect):
            raise InvalidInput(f"{place.name} connects asynchronously, so it must be awaited")
        try:
            return Workplace(place.name, place.connect())
        except Exception as error:
            failures[place.name] = error
    raise _nowhere(failures)


async def aconnect(places: Sequence[Place]) -> Workplace:
    """As `connect`. A way to connect may be a coroutine function, and one that is not may block."""
    failures = {}
    for place in places:
        try:
            made = await asyncio.to_thread(place.connect)
            return Workplace(place.name, await made if inspect.isawaitable(made) else made)
        except Exception as error:
            failures[place.name] = error
    raise _nowhere(failures)


def _nowhere(failures: dict[str, Exception]) -> Unavailable:
    reasons = "; ".join(f"{name}: {error!r}" for name, error in failures.items())
    return Unavailable(f"there is no place to work: {reasons or 'none is reachable'}")
