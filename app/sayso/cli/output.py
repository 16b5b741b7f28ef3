"""How commands speak: plain text that hides nothing."""

import json
from typing import Annotated

import typer

from sayso.core.text import reveal

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(text: str = "", *, bold: bool = False, color: str | None = None) -> None:
    """Control characters become marks, so that a bot's text cannot drive the terminal."""
    shown = reveal(text)
    typer.echo(typer.style(shown, fg=color, bold=bold) if bold or color else shown)


def say_json(data: object) -> None:
    typer.echo(json.dumps(data))
