"""Which questions can be asked, and which answers fit them."""

import pytest

from sayso.core.errors import InvalidInput
from sayso.core.questions import Question, check_answers
from sayso.core.requests import Ask
from sayso.core.values import parse

CHOICE = {"id": "q", "options": ["a", "b"]}
MULTIPLE, OTHER = CHOICE | {"multiple": True}, CHOICE | {"other": True}
PICK, SCORE = CHOICE | {"type": "pick"}, CHOICE | {"type": "score"}
TEXT = {"id": "q", "type": "text"}
SECRET = {"id": "q", "type": "secret", "destination": "a file"}


def ask(*questions):
    return parse(Ask, {"bot": "b", "title": "t", "questions": list(questions), "public_key": "k"})


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ([CHOICE | {"id": "decision"}], "reserved"),
        ([CHOICE | {"id": "a=b"}], "cannot contain"),
        ([CHOICE, TEXT], "used twice"),
        ([CHOICE | {"options": []}], "needs options"),
        ([CHOICE | {"options": ["a", {"value": "a"}]}], "offered twice"),
        ([CHOICE | {"type": "slider"}], "type"),
        ([PICK | {"other": True}], "only a choice"),
        ([SCORE | {"options": ["a"]}], "two levels"),
        ([SCORE | {"multiple": True}], "single answer"),
        ([TEXT | {"options": ["a"]}], "no options"),
        ([SECRET | {"destination": None}], "destination"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(questions, cause):
    with pytest.raises(InvalidInput, match=cause):
        ask(*questions)


@pytest.mark.parametrize(
    ("question", "fitting", "unfitting", "cause"),
    [
        *((each, ["a"], ["c"], "not one of a, b") for each in (CHOICE, MULTIPLE, PICK, SCORE)),
        *((each, ["a"], ["a", "b"], "one value") for each in (CHOICE, PICK, SCORE, TEXT, SECRET)),
        *((each, ["a"], [], "missing") for each in (CHOICE, MULTIPLE, PICK, SCORE, TEXT, SECRET)),
        *((each, ["mine"], [" "], "missing") for each in (OTHER, TEXT, SECRET)),
        (MULTIPLE, ["b", "a"], ["a", "a"], "given twice"),
        (MULTIPLE | OTHER, ["a", "mine"], ["mine", "yours"], "not one of"),
    ],
)
def test_only_a_fitting_answer_is_taken(question, fitting, unfitting, cause):
    questions = [parse(Question, question)]
    check_answers(questions, {"q": fitting})
    with pytest.raises(InvalidInput, match=cause):
        check_answers(questions, {"q": unfitting})
    with pytest.raises(InvalidInput, match="was not asked"):
        check_answers(questions, {"q": fitting, "extra": fitting})


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ({"id": "approve", "options": ["yes", "no"]}, "approval"),
        ({"id": "approve", "options": ["yes", "no"], "other": True}, "question"),
        ({"id": "approve", "options": ["no", "yes"]}, "question"),
        ({"id": "help", "options": ["done", "cant"]}, "help"),
        (SECRET, "secret"),
    ],
)
def test_the_questions_decide_the_kind(question, kind):
    assert ask(question).kind == kind
