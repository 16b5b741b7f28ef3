"""How commands speak: plain text that hides nothing, and an exit status."""

import json
from enum import IntEnum
from typing import Annotated

import typer

from sayso.core.text import reveal

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNANSWERED = 3
    NO_HUB = 4
    REFUSED = 5


def say(text: str = "", *, bold: bool = False, color: str | None = None) -> None:
    """Control characters become marks, so that a bot's text cannot drive the terminal."""
    shown = reveal(text)
    typer.echo(typer.style(shown, fg=color, bold=bold) if bold or color else shown)


def warn(text: str) -> None:
    typer.echo(f"sayso: {reveal(text)}", err=True)


def say_json(data: object) -> None:
    typer.echo(json.dumps(data))
