"""`sayso notes`."""

import typer

commands = typer.Typer()
