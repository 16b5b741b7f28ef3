"""The base of every value that crosses the API, and how outside data becomes one."""

import hashlib
import json
from datetime import timedelta
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import CoreSchema

from sayso.core.durations import parse_duration
from sayso.core.errors import InvalidInput, Malformed
from sayso.core.text import check_storable, one_line

MAX_BODY_BYTES = 8 * 2**20
MAX_SECONDS = 30 * 86_400

_FROM_OUTSIDE = "from outside"


class Value(BaseModel):
    """Immutable. Unknown fields from a newer hub are skipped; those given to `parse` are typos."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        _stop_at_first_fault(schema := handler(source))
        return schema

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any, info: ValidationInfo) -> Any:
        if info.context is _FROM_OUTSIDE and isinstance(data, dict):
            for name in data:
                if name not in cls.model_fields:
                    known = ", ".join(cls.model_fields)
                    raise ValueError(f"unknown field {str(name)[:40]!r}; the fields are {known}")
        return data

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def _stop_at_first_fault(schema: object) -> None:
    """Make every collection in a schema fail fast. Else each bad entry costs a kilobyte."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "tuple", "set", "frozenset", "dict"):
            schema["fail_fast"] = True
        schema = [part for name, part in schema.items() if name not in ("default", "metadata")]
    if isinstance(schema, list | tuple):
        for part in schema:
            _stop_at_first_fault(part)


def _check_text(value: object) -> object:
    return check_storable(value) if isinstance(value, str) else value


def _check_not_blank(text: str) -> str:
    if not ((text[:1].isascii() and text[:1].isalnum()) or one_line(text)):
        raise ValueError("must not be blank")
    return text


def _to_seconds(value: object) -> object:
    if isinstance(value, timedelta):
        return value.total_seconds()
    return parse_duration(value) if isinstance(value, str) else value


_STORABLE = BeforeValidator(_check_text)
_NOT_BLANK = AfterValidator(_check_not_blank)

Name = Annotated[str, Field(strict=True, max_length=200), _STORABLE, _NOT_BLANK]
Line = Annotated[str, Field(strict=True, max_length=2_000), _STORABLE, _NOT_BLANK]
Text = Annotated[str, Field(strict=True, max_length=1_000_000), _STORABLE]
LongText = Annotated[str, Field(strict=True), _STORABLE]
Flag = Annotated[bool, Field(strict=True)]
Seconds = Annotated[
    float,
    Field(strict=True, gt=0, le=MAX_SECONDS),
    BeforeValidator(_to_seconds, json_schema_input_type=float | str),
]

V = TypeVar("V", bound=Value)


def parse(kind: type[V], data: object) -> V:
    """Validate what a bot or a person sent. Raises InvalidInput, which never echoes values."""
    if not isinstance(data, dict):
        raise InvalidInput("expected a JSON object")
    try:
        return kind.model_validate(data, context=_FROM_OUTSIDE)
    except ValidationError as error:
        raise InvalidInput(describe(error)) from None


def describe(error: ValidationError) -> str:
    """The first few faults, each after the path of its field."""
    faults = []
    found = error.errors(include_input=False)
    # A list that stops at a bad entry is also reported as too short, which would mislead.
    parents = {each["loc"][:length] for each in found for length in range(len(each["loc"]))}
    causes = [each for each in found if each["type"] != "too_short" or each["loc"] not in parents]
    for fault in causes[:3]:
        where = one_line(".".join(map(str, fault["loc"])))
        what = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{where}: {what}" if where else what)
    return "; ".join(faults)


def read_json(data: bytes | str) -> Any:
    """Parse JSON, or raise Malformed saying where it broke."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON number")

    try:
        return json.loads(data, parse_constant=refuse)
    except RecursionError:
        raise InvalidInput("the JSON is nested too deeply") from None
    except ValueError as error:
        raise Malformed(f"not valid JSON: {error}") from None


def digest_of(data: object) -> str:
    """SHA-256 of JSON data, whatever the order of its keys."""
    canonical = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
