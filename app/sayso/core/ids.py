"""Ids that are short enough to type."""

import secrets
from collections.abc import Iterator

# No i, l, o, 0 or 1, which are easily misread.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_DIGITS = "23456789"
_TRIES_PER_LENGTH = 3
_LONG = 10


def short_ids(length: int = 4) -> Iterator[str]:
    """Endless candidates that slowly grow. The digit keeps each from being a word."""
    while True:
        for _ in range(_TRIES_PER_LENGTH):
            rest = "".join(secrets.choice(_LETTERS + _DIGITS) for _ in range(length - 2))
            yield secrets.choice(_LETTERS) + secrets.choice(_DIGITS) + rest
        length += 1


def long_id() -> str:
    """For what nobody types, such as a notice."""
    return next(short_ids(_LONG))


def is_request_id(item_id: str) -> bool:
    return len(item_id) < _LONG
