"""Parsing a hook's payload, within limits that keep it from delaying other agents.

Python's JSON parser holds the interpreter until it is done, even on another thread. Long strings
cost it little, so the limit that matters is on the number of values.
"""

import json
import math
from dataclasses import dataclass

from sayso.agents.agent import Payload
from sayso.core.errors import InvalidInput, Malformed
from sayso.core.json_limits import check_depth, check_size, too_deep

MAX_PAYLOAD_VALUES = 100_000
MAX_NUMBER_DIGITS = 4_000  # Python refuses to convert many more.


@dataclass(frozen=True)
class ParsedPayload:
    fields: Payload
    has_odd_number: bool  # Such as NaN. It is in `fields` as text.


def parse_payload(body: bytes) -> ParsedPayload:
    """Raises Malformed, TooLarge or InvalidInput."""
    odd_numbers = []

    def as_text(written: str) -> str:
        odd_numbers.append(written)
        return written

    def as_int(written: str) -> int | str:
        return int(written) if len(written) <= MAX_NUMBER_DIGITS else as_text(written)

    def as_float(written: str) -> float | str:
        return number if math.isfinite(number := float(written)) else as_text(written)

    check_size(body, MAX_PAYLOAD_VALUES)
    text = body.decode("utf-8-sig", "replace")  # A stray byte must not cost the call its check.
    try:
        fields = json.loads(text, parse_constant=as_text, parse_int=as_int, parse_float=as_float)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise Malformed(f"not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InvalidInput("the body must be a JSON object")
    check_depth(fields)
    return ParsedPayload(fields, bool(odd_numbers))
