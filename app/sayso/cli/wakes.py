"""`sayso wake`."""

import typer

commands = typer.Typer()
