"""Commands for whoever runs a hub."""

import typer

commands = typer.Typer()
