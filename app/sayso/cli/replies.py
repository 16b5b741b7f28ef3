"""`sayso reply`."""

import typer

commands = typer.Typer()
