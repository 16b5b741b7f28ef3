"""Waiting longer after each failure of a channel's server."""

import logging
from collections.abc import Iterator

from sayso.core.durations import backoff
from sayso.core.errors import SaysoError
from sayso.hub.channels.transport import Refused

logger = logging.getLogger(__name__)

_FIRST_SECONDS = 1.0
_MAX_DELAY_SECONDS = 60.0


class Backoff:
    def __init__(self) -> None:
        self._delays: Iterator[float] | None = None  # None while all is well.

    def failed(self, error: Exception) -> tuple[str, float]:
        """What to tell the person, and how long to wait before the next try."""
        is_expected = isinstance(error, SaysoError)
        trouble = str(error) if is_expected else "something went wrong in Sayso; its log says what"
        if not self._delays:
            level = logging.WARNING if is_expected else logging.ERROR
            logger.log(level, "phone: %s", trouble, exc_info=None if is_expected else error)
            self._delays = backoff(_FIRST_SECONDS, _MAX_DELAY_SECONDS)
        asked_for = error.retry_after if isinstance(error, Refused) else 0
        return trouble, max(next(self._delays), asked_for)

    def succeeded(self) -> None:
        self._delays = None
