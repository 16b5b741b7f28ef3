"""Taking a person's answer in a terminal."""

import getpass
import sys
from collections.abc import Sequence

import typer

from sayso.cli import views
from sayso.cli.exits import warn
from sayso.core.errors import InvalidInput
from sayso.core.kinds import Kind
from sayso.core.questions import Answers, Question, QuestionType
from sayso.core.requests import Answer, Request
from sayso.core.text import one_line
from sayso.core.values import parse

PLAIN = {
    **dict.fromkeys(("yes", "allow", "approve", "done"), True),
    **dict.fromkeys(("no", "deny", "cant"), False),
}


def answer_from(request: Request, words: Sequence[str], note: str) -> Answer:
    """From `yes`, `no` or `QUESTION=VALUE` words. What they leave open is asked for."""
    only = request.questions[0] if len(request.questions) == 1 else None
    note = parse(Answer, {"digest": request.digest, "note": note}).note
    if len(words) == 1 and words[0].lower() in PLAIN and not (only and words[0] in only.values):
        return request.plain_answer(PLAIN[words[0].lower()], "terminal", note)
    answers: Answers = {}
    for word in words:
        name, equals, value = word.partition("=")
        if only and not (equals and name == only.id) and (not equals or word in only.values):
            name, value = only.id, word
        elif not equals:
            raise InvalidInput(f"write {word[:40]!r} as QUESTION=VALUE, or answer yes or no")
        if name in request.secret_ids:
            raise InvalidInput(f"leave {name} out: a secret is typed when asked, or piped in")
        answers.setdefault(name, []).append(value)
    missing = [question for question in request.questions if question.id not in answers]
    if missing and request.is_open and sys.stdin.isatty():
        if not words:
            views.show_request(request)
        answers |= {question.id: _prompt(request, question) for question in missing}
    elif request.is_open:
        secrets = (question for question in missing if question.type is QuestionType.SECRET)
        answers |= {question.id: [read_line().rstrip("\r\n")] for question in secrets}
    fields = {"digest": request.digest, "answers": answers, "note": note, "via": "terminal"}
    return parse(Answer, fields)


def read_line() -> str:
    """Unbuffered: it takes no more than its line, and a thread may wait here at the exit."""
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
        return typed.readline().decode(errors="replace")


def _prompt(request: Request, question: Question) -> list[str]:
    while True:
        if question.type is QuestionType.SECRET:
            values = [getpass.getpass(f"{question.id} (hidden): ")]
        elif question.multiple:
            typer.echo("One value a line; an empty line ends the list.")
            values = list(iter(lambda: _line(question.id), ""))
        else:
            is_plain = request.kind in (Kind.APPROVAL, Kind.HELP)
            values = [_line("/".join(question.values) if is_plain else question.id)]
        try:
            question.check(values)
        except InvalidInput as error:
            warn(str(error))
        else:
            return values


def _line(label: str) -> str:
    return str(typer.prompt(one_line(label), default="", show_default=False)).strip()
