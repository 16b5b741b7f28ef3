"""What a request asks, and which answers fit."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from sayso.core.errors import InvalidInput
from sayso.core.text import clip
from sayso.core.values import Flag, Line, Name, Value

MAX_OPTIONS = 10_000
RESERVED_ID = "decision"
UNCERTAIN = "uncertain"

Answers = dict[str, list[str]]


class QuestionType(StrEnum):
    CHOICE = "choice"
    PICK = "pick"
    SCORE = "score"
    TEXT = "text"
    SECRET = "secret"


class Option(Value):
    """Something to choose. `starts` tells the person what choosing it will start."""

    value: Line
    label: Line | None = None
    starts: Line | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_value(cls, data: Any) -> Any:
        return {"value": data} if isinstance(data, str) else data

    @property
    def shown(self) -> str:
        return self.label or self.value


class Question(Value):
    """A choice among a few options, a pick from many, a score on levels, or something typed."""

    id: Name
    prompt: Line | None = None
    type: QuestionType = QuestionType.CHOICE
    options: Annotated[tuple[Option, ...], Field(max_length=MAX_OPTIONS)] = ()
    multiple: Flag = False
    other: Flag = False
    destination: Line | None = None  # Where a secret will go.

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id == RESERVED_ID:
            raise ValueError(f"the question id {RESERVED_ID!r} is reserved")
        if "=" in self.id:
            raise ValueError("a question id cannot contain '='")
        if self.is_typed and self.options:
            raise ValueError(f"a {self.type} question takes no options")
        if not self.is_typed and not self.options:
            raise ValueError(f"a {self.type} question needs options")
        if self.type is QuestionType.SCORE and len(self.options) < 2:
            raise ValueError("a score needs at least two levels")
        if (repeated := _first_repeat(self.values)) is not None:
            raise ValueError(f"the option {_quoted(repeated)} is offered twice")
        if self.multiple and self.type not in (QuestionType.CHOICE, QuestionType.PICK):
            raise ValueError(f"a {self.type} question takes a single answer")
        if self.other and self.type is not QuestionType.CHOICE:
            raise ValueError("only a choice can allow 'other'")
        if (self.type is QuestionType.SECRET) != (self.destination is not None):
            raise ValueError("a secret, and only a secret, names its destination")
        return self

    @property
    def values(self) -> list[str]:
        return [option.value for option in self.options]

    @property
    def is_typed(self) -> bool:
        return self.type in (QuestionType.TEXT, QuestionType.SECRET)

    def label_of(self, value: str) -> str:
        return next((option.shown for option in self.options if option.value == value), value)

    def check(self, values: Sequence[str]) -> None:
        """Raise InvalidInput unless `values` answers this question."""
        if not values or not all(value.strip() for value in values):
            raise InvalidInput(f"{self.id}: the answer is missing")
        if len(values) > 1 and not self.multiple:
            raise InvalidInput(f"{self.id}: takes one value, not {len(values)}")
        if self.is_typed:
            return
        if (repeated := _first_repeat(values)) is not None:
            raise InvalidInput(f"{self.id}: {_quoted(repeated)} is given twice")
        offered = set(self.values)
        unoffered = [value for value in values if value not in offered]
        if len(unoffered) > self.other:
            choices = clip(", ".join(self.values), 200)
            raise InvalidInput(f"{self.id}: {_quoted(unoffered[-1])} is not one of {choices}")


def check_ids(questions: Sequence[Question]) -> None:
    if (repeated := _first_repeat([question.id for question in questions])) is not None:
        raise ValueError(f"the question id {_quoted(repeated)} is used twice")


def check_answers(questions: Sequence[Question], answers: Mapping[str, Sequence[str]]) -> None:
    """Raise InvalidInput unless every question, and nothing else, has a fitting answer."""
    asked = [question.id for question in questions]
    for name in answers:
        if name not in asked:
            raise InvalidInput(f"{_quoted(name)} was not asked; answer {', '.join(asked)}")
    for question in questions:
        question.check(answers.get(question.id, ()))


def score_positions(questions: Sequence[Question], answers: Answers) -> dict[str, int]:
    """Each score's chosen level, counted from 0."""
    return {
        question.id: question.values.index(answers[question.id][0])
        for question in questions
        if question.type is QuestionType.SCORE and question.id in answers
    }


def _first_repeat(values: Sequence[str]) -> str | None:
    seen: set[str] = set()
    for value in values:
        if value in seen:
            return value
        seen.add(value)
    return None


def _quoted(text: str) -> str:
    return repr(clip(text, 60))


APPROVE = Question(
    id="approve", options=(Option(value="yes", label="Allow"), Option(value="no", label="Deny"))
)
HELP = Question(
    id="help", options=(Option(value="done", label="Done"), Option(value="cant", label="Can't"))
)
