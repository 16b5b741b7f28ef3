"""A request's questions, as a form."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QWidget

from sayso.core.errors import InvalidInput
from sayso.core.questions import Answers, Question, QuestionType
from sayso.core.text import reveal
from sayso.desktop.inbox.request.fields import (
    ChoiceField,
    Field,
    ScoreField,
    SecretField,
    TextField,
)
from sayso.desktop.inbox.request.pick_field import PickField
from sayso.desktop.widgets import Paragraph, column, emphasised

# Beyond this, a button for each option would be slow to build and hard to read.
_MAX_BUTTONS = 30


@dataclass
class Draft:
    """What the person has filled in so far. It outlives the view."""

    answers: Answers = field(default_factory=dict)
    note: str = ""


class Form(QWidget):
    changed = Signal()

    def __init__(self, questions: Sequence[Question], answers: Answers, headline: str) -> None:
        super().__init__()
        self._questions = questions
        self.fields = {question.id: _field_for(question) for question in questions}
        self.setLayout(layout := column(spacing=14))
        for question in questions:
            each = self.fields[question.id]
            each.restore(answers.get(question.id, ()))
            each.changed.connect(self.changed)
            is_asked_above = (
                headline.startswith(question.prompt) if question.prompt else len(questions) == 1
            )
            if question is questions[0] and is_asked_above:
                layout.addWidget(each)
            else:
                prompt = Paragraph(reveal(question.prompt or question.id))
                prompt.setFont(emphasised(prompt.font()))
                layout.addLayout(column(prompt, each, spacing=7))

    @property
    def answers(self) -> Answers:
        return {name: each.values() for name, each in self.fields.items()}

    @property
    def unanswered(self) -> int:
        return sum(not _fits(each, self.fields[each.id].values()) for each in self._questions)

    def pick(self, number: int) -> QAbstractButton | None:
        """Press that option of the question that has the focus, or else of the first open one."""
        fields = [each for each in self.fields.values() if each.numbered]
        focus = self.window().focusWidget()
        focused = [each for each in fields if focus and each.isAncestorOf(focus)]
        field = next(
            iter(focused or [each for each in fields if not each.values()] or fields[-1:]), None
        )
        if field is None or number > len(field.numbered):
            return None
        (button := field.numbered[number - 1]).click()
        if not button.group().exclusive():
            button.setFocus()  # So that the next number adds to this question.
        return button


def _fits(question: Question, values: list[str]) -> bool:
    try:
        question.check(values)
    except InvalidInput:
        return False
    return True


def _field_for(question: Question) -> Field:
    match question.type:
        case QuestionType.TEXT:
            return TextField(question)
        case QuestionType.SECRET:
            return SecretField(question)
        case QuestionType.SCORE if ScoreField.suits(question):
            return ScoreField(question)
    is_long = len(question.options) > _MAX_BUTTONS and not question.other
    is_list = is_long or question.type is QuestionType.PICK
    return PickField(question) if is_list else ChoiceField(question)
