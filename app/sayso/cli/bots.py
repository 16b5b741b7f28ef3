"""Commands for the person: see what each bot is doing, tell it something, or stop it."""

from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from sayso.core.bots.roster import LiveRun

commands = typer.Typer()


@commands.command()
def bots(as_json: AsJson = False) -> None:
    """List every live run."""
    from sayso.client.approver.roster import RosterClient
    from sayso.client.person import as_person
    from sayso.system.paths import Paths
    from sayso.system.settings_file import SettingsFile

    settings = SettingsFile(Paths.from_environment().settings).current
    live = as_person(lambda approver: RosterClient(approver.hub).live())
    runs = [run for run in live if not settings.bot(run.bot).hidden]
    if as_json:
        say_json([run.to_json() for run in runs])
    else:
        say("\n".join(map(_lines, runs)) or "No bot is running. Connect one with `sayso connect`.")


@commands.command()
def tell(
    to: Annotated[str, typer.Argument(metavar="BOT|RUN|ROOM", help="As `sayso bots` lists it.")],
    words: Annotated[list[str], typer.Argument(metavar="TEXT...", help="What to say.")],
    is_room: Annotated[bool, typer.Option("--room", help="Post in the room so named.")] = False,
    as_json: AsJson = False,
) -> None:
    """Send a bot a hint or a request, or post in a room."""
    from sayso.client.approver.roster import RosterClient
    from sayso.client.person import as_person
    from sayso.core.text import one_line

    text = " ".join(words)
    if is_room:
        post = as_person(lambda approver: RosterClient(approver.hub).post(to, text))
        sent, lines, messages = post.to_json(), [post.shown], post.messages
    else:
        message = as_person(lambda approver: RosterClient(approver.hub).tell(to, text))
        sent, lines, messages = message.to_json(), [], (message,)
    if as_json:
        say_json(sent)
    else:
        say("\n".join(lines + [f"{one_line(each.bot)}: {each.shown_status}" for each in messages]))


@commands.command()
def stop(
    run: Annotated[str, typer.Argument(metavar="RUN", help="As `sayso bots` lists it.")],
    lift: Annotated[bool, typer.Option("--lift", help="Let it make calls again.")] = False,
) -> None:
    """Refuse a run's further calls, until you lift the Stop."""
    from sayso.client.approver.roster import RosterClient
    from sayso.client.person import as_person
    from sayso.core.text import one_line

    change = RosterClient.lift if lift else RosterClient.stop
    bot = one_line(as_person(lambda approver: change(RosterClient(approver.hub), run)).bot)
    say(f"{bot} may make calls again." if lift else f"{bot} is stopped: its calls are refused.")


def _lines(run: "LiveRun") -> str:
    from datetime import UTC, datetime

    from sayso.core.durations import roughly
    from sayso.core.text import one_line

    def age(since: datetime) -> str:
        return roughly((datetime.now(UTC) - since).total_seconds())

    machine = run.origin.machine and f"on {one_line(run.origin.machine)}"
    state = f"{run.shown_state} ({age(run.since)})" + ", stopped" * run.is_stopped
    head = "  ".join(filter(None, (one_line(run.bot), machine, state, one_line(run.id, 200))))
    subagents = (f"└ {each.name}  {each.state.label} ({age(each.since)})" for each in run.subagents)
    return "\n    ".join(filter(None, (head, one_line(run.task or "", 100), *subagents)))
