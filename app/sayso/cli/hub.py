"""Commands that run and look after a hub."""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.databases import DatabaseUrl
from sayso.cli.exits import Exit
from sayso.cli.output import AsJson, say, say_json
from sayso.cli.teams import commands as team_commands
from sayso.cli.tokens import commands as token_commands

commands = typer.Typer()
commands.add_typer(token_commands, name="token")
commands.add_typer(team_commands, name="team")


@commands.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65_535, help="[default: 7297]")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name that clients know the hub by.")
    ] = None,
    database: DatabaseUrl = None,
    tls_cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Speak TLS, with this certificate chain.")
    ] = None,
    tls_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")
    ] = None,
    behind_proxy: Annotated[
        bool, typer.Option("--behind-proxy", help="Allow plain HTTP off loopback.")
    ] = False,
    rate_limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Calls a second per bot. [default: 500]")
    ] = None,
    log_json: Annotated[
        bool, typer.Option("--log-json", help="Log everything to standard error, as JSON lines.")
    ] = False,
    for_tray: Annotated[bool, typer.Option("--for-tray", hidden=True)] = False,
) -> None:
    """Run the hub alone, in the foreground."""
    from sayso.cli.serving import run_hub

    run_hub(
        database,
        for_tray=for_tray,
        log_json=log_json,
        host=host,
        port=port,
        allowed_hosts=allow_host or (),
        tls_certificate=tls_cert,
        tls_key=tls_key,
        is_behind_proxy=behind_proxy,
        **({"calls_per_second": rate_limit} if rate_limit else {}),
    )


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Say whether a hub answers. Exits with 0 if one does, and can use its database."""
    from sayso.cli.probe import probe_hub

    hub = probe_hub()
    if as_json:
        trouble = {"trouble": hub.trouble} if hub.trouble else {}
        say_json({"running": hub.is_running, "url": hub.url, **trouble})
    elif hub.trouble:
        say(f"The hub runs at {hub.url}, but {hub.trouble}.")
    elif hub.is_running:
        say(f"The hub answers at {hub.url}")
    else:
        say("No hub answers. Start one with `sayso`.")
    raise typer.Exit(Exit.YES if hub.is_well else Exit.NO_HUB)
