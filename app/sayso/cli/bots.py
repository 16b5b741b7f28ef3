"""`sayso bots` and `sayso tell`."""

import typer

commands = typer.Typer()
