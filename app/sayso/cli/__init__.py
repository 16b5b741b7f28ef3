"""The `sayso` command."""

import sys


def main() -> None:
    # Each connected agent keeps a `sayso mcp` running, so that one loads no other command.
    if sys.argv[1:] == ["mcp"]:
        from sayso.mcp.relay import run
    else:
        from sayso.cli.root import run
    run()
