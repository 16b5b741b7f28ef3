"""What a bot shows so that the person can decide from the window alone."""

import math
from typing import Annotated, Literal

from pydantic import Field

from sayso.core.values import Name, Text, Value

MAX_FILES = 100
MAX_FILE_BYTES = 25 * 2**20

Amount = Annotated[float, Field(strict=True, ge=0)]


class Output(Value):
    """What an earlier step produced."""

    name: Name
    value: Text = ""
    status: Literal["ok", "failed", "skipped", "running"] = "ok"


class Spend(Value):
    """An amount against its ceiling."""

    name: Name
    amount: Amount
    ceiling: Annotated[float, Field(strict=True, gt=0)]
    unit: Name | None = None

    @property
    def is_over(self) -> bool:
        return self.amount > self.ceiling

    @property
    def shown(self) -> str:
        amounts = f"{_number(self.amount)} of {_number(self.ceiling)}"
        return " ".join(filter(None, [amounts, self.unit, "(over the ceiling)" * self.is_over]))


class StoredFile(Value):
    """A file that the hub holds by its content, so that the digest covers it."""

    name: Name
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    size: Annotated[int, Field(strict=True, ge=0, le=MAX_FILE_BYTES)]


class Evidence(Value):
    outputs: Annotated[tuple[Output, ...], Field(max_length=100)] = ()
    spend: Annotated[tuple[Spend, ...], Field(max_length=20)] = ()
    files: Annotated[tuple[StoredFile, ...], Field(max_length=MAX_FILES)] = ()

    def __bool__(self) -> bool:
        return bool(self.outputs or self.spend or self.files)


def _number(amount: float) -> str:
    if math.isclose(amount, round(amount, 2), rel_tol=1e-12):
        return f"{amount:,.2f}".removesuffix(".00")
    return f"{amount:,.10g}"
