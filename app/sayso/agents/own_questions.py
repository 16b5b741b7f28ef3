"""The questions that an agent's own tool puts to the person."""

from sayso.agents.agent import CallDisplay, Payload
from sayso.agents.fields import objects_in, text_in
from sayso.core.questions import Option, Question
from sayso.core.requests import Request
from sayso.core.text import clip, one_line


def show(arguments: Payload, *, multiple: str) -> CallDisplay | None:
    """None for a shape not known here. `multiple` names the flag that allows several answers."""
    try:
        questions = tuple(
            Question(
                id=_id(position),
                prompt=clip(text_in(asked, "question"), 2_000),
                options=tuple(map(_option, objects_in(asked, "options"))),
                multiple=asked.get(multiple) is True,
                other=True,
            )
            for position, asked in enumerate(objects_in(arguments, "questions"))
        )
    except ValueError:
        return None
    if not questions:
        return None
    title = questions[0].prompt if len(questions) == 1 else None
    return CallDisplay(title or f"{len(questions)} questions", questions=questions)


def answers(arguments: Payload, request: Request) -> list[tuple[str, list[str]]]:
    """Each question's text, with the person's answers to it."""
    return [
        (asked["question"], request.answers[_id(position)])
        for position, asked in enumerate(objects_in(arguments, "questions"))
    ]


def _id(position: int) -> str:
    return f"q{position + 1}"


def _option(option: Payload) -> Option:
    starts = one_line(text_in(option, "description"), 2_000) or None
    return Option(value=text_in(option, "label"), starts=starts)
