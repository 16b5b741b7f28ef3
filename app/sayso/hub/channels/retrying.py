"""Waiting longer after each failure of a channel's server."""

import logging

from sayso.core.errors import SaysoError
from sayso.hub.channels.transport import Refused

logger = logging.getLogger(__name__)

_FIRST_SECONDS = 1.0
_MAX_DELAY_SECONDS = 60.0


class Backoff:
    def __init__(self) -> None:
        self._seconds = 0.0

    def failed(self, error: Exception) -> tuple[str, float]:
        """What to tell the person, and how long to wait before the next try."""
        is_expected = isinstance(error, SaysoError)
        trouble = str(error) if is_expected else "something went wrong in Sayso; its log says what"
        if not self._seconds:
            level = logging.WARNING if is_expected else logging.ERROR
            logger.log(level, "phone: %s", trouble, exc_info=None if is_expected else error)
        self._seconds = min(2 * self._seconds or _FIRST_SECONDS, _MAX_DELAY_SECONDS)
        return trouble, max(self._seconds, error.retry_after if isinstance(error, Refused) else 0)

    def succeeded(self) -> None:
        self._seconds = 0.0
