"""The `sayso` command."""

import os
import sys


def main() -> None:
    # The first three run all day, so they load neither Typer nor any other command.
    match sys.argv[1:]:
        case ["mcp"]:
            from sayso.mcp.relay import run
        case ["serve", "--for-tray"]:
            from sayso.cli.serving import run_hub_for_tray as run
        case [] if "_SAYSO_COMPLETE" not in os.environ:
            from sayso.cli.serving import run_front_end as run
        case _:
            from sayso.cli.root import run
    run()
