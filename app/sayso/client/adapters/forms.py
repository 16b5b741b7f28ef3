"""A JSON Schema as questions for the person, and their answers as the value that it describes."""

import json
from collections.abc import Mapping
from typing import Any

from sayso.client.results import Result
from sayso.core.actions import as_text
from sayso.core.errors import InvalidInput
from sayso.core.questions import Question, QuestionType
from sayso.core.text import one_line

Schema = Mapping[str, Any]

_MAX_BUTTONS = 8


class Form:
    """With no schema, or a boolean's, it is an approval: words such as "no" would count as true."""

    def __init__(self, schema: Schema) -> None:
        self._definitions = schema.get("$defs", {})
        schema = self._plain(schema)
        self._is_object = bool(schema.get("properties"))
        is_approval = not schema or schema.get("type") == "boolean"
        fields = schema["properties"] if self._is_object else {"answer": schema}
        # Numbered, since not every property's name can be a question's id.
        self._fields = {
            f"q{nth}" if self._is_object else name: (name, self._plain(field))
            for nth, (name, field) in enumerate(() if is_approval else fields.items(), start=1)
        }

    @property
    def questions(self) -> list[Question] | None:
        return [self._question(key, *named) for key, named in self._fields.items()] or None

    def filled(self, result: Result) -> object:
        if not self._fields:
            return result.approved
        values = {
            name: self._value(name, field, result[key])
            for key, (name, field) in self._fields.items()
        }
        return values if self._is_object else values["answer"]

    def _question(self, key: str, name: str, field: Schema) -> Question:
        prompt = field.get("description") or (self._is_object and (field.get("title") or name))
        options = self._options(field)
        kind = QuestionType.PICK if len(options) > _MAX_BUTTONS else QuestionType.CHOICE
        return Question.model_validate(
            {
                "id": key,
                "prompt": one_line(prompt or "", 2_000) or None,
                "type": kind if options else QuestionType.TEXT,
                "options": list(options),
                "multiple": bool(options) and field.get("type") == "array",
            }
        )

    def _value(self, name: str, field: Schema, given: list[str]) -> object:
        if options := self._options(field):
            chosen = [options[each] for each in given]
            return chosen if field.get("type") == "array" else chosen[0]
        if field.get("type", "string") == "string":
            return given[0]
        try:
            return json.loads(given[0])
        except ValueError:
            raise InvalidInput(f"{name}: {given[0][:60]!r} is no JSON {field['type']}") from None

    def _options(self, field: Schema) -> dict[str, object]:
        if field.get("type") == "boolean":
            return {"yes": True, "no": False}
        entry = self._plain(field.get("items") or field)
        values = [entry["const"]] if "const" in entry else entry.get("enum", ())
        return {as_text(value) or "none": value for value in values}

    def _plain(self, schema: Schema) -> Schema:
        """Without its reference, and of an optional value the part that is not null."""
        given = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
        if len(given) == 1:
            schema = {**given[0], **schema}
        return {**self._definitions.get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}
