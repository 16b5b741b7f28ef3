"""`sayso rules`."""

import typer

commands = typer.Typer()
