"""Limits on the shape of JSON from outside, so that no body costs much time or memory."""

from typing import Any

from sayso.core.errors import InvalidInput, TooLarge

MAX_DEPTH = 100
MAX_VALUES = 600_000
# These take far more memory than a value in an array does.
MAX_CONTAINERS = 100_000
MAX_FIELDS = 120_000

_CONTAINERS = (dict, list)
_ALL_BUT_PUNCTUATION = bytes(set(range(256)) - set(b'"[{,:'))


def check_size(body: bytes, max_values: int = MAX_VALUES) -> None:
    """Raise TooLarge for JSON with too many values. It counts them without parsing."""
    if len(body) <= min(max_values, MAX_CONTAINERS):
        return
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Dropping two adjacent quotes leaves all else on the same side of a string's edge.
    punctuation = unescaped.translate(None, _ALL_BUT_PUNCTUATION).replace(b'""', b"")
    too_many = TooLarge(f"the JSON holds over {max_values:,} values")
    if punctuation.count(b'"') > 4 * max_values:  # A value and its key have two each.
        raise too_many
    outside_strings = b"".join(punctuation.split(b'"')[::2])
    commas, fields = outside_strings.count(b","), outside_strings.count(b":")
    containers = len(outside_strings) - commas - fields
    if containers + commas > max_values:
        raise too_many
    if containers > MAX_CONTAINERS:
        raise TooLarge(f"the JSON holds over {MAX_CONTAINERS:,} objects and arrays")
    if fields > MAX_FIELDS:
        raise TooLarge(f"the JSON holds over {MAX_FIELDS:,} fields")


def check_depth(data: dict[str, Any]) -> None:
    """Raise InvalidInput for JSON that could be parsed, but is too deep to be written again."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for values in inside for each in values if isinstance(each, _CONTAINERS)]
        if not level:
            return
    raise too_deep()


def too_deep() -> InvalidInput:
    return InvalidInput(f"the JSON is nested too deeply: over {MAX_DEPTH} levels")
