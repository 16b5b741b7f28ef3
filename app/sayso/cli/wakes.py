"""`sayso wake`."""

from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.asking import Bot
from sayso.cli.exits import Exit
from sayso.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from sayso.client.sync_client import Client
    from sayso.core.wakes import Wake

commands = typer.Typer()
wake = typer.Typer(help="Bring a bot back to a task later.", no_args_is_help=True)
commands.add_typer(wake, name="wake")

Task = Annotated[str | None, typer.Option(help="The task's name. [default: this run's task]")]
WakeId = Annotated[str, typer.Argument(metavar="ID", help="As `sayso wake list` shows it.")]


@wake.command("set")
def set_wake(
    when: Annotated[str, typer.Argument(help="Such as 'in 20m', 15:30, or ISO 8601.")],
    notes: Annotated[str, typer.Argument(help="What to do on waking.")],
    task: Task = None,
    max_attempts: Annotated[int | None, typer.Option(help="The most wakes in all.")] = None,
    deadline: Annotated[str | None, typer.Option(help="After which the task has none.")] = None,
    key: Annotated[str | None, typer.Option(help="Makes a retry set nothing.")] = None,
    bot: Bot = None,
    as_json: AsJson = False,
) -> None:
    """Set the task's one wake, in place of any other."""
    with _client(bot) as client:
        stored = client.wakes.set(
            when, notes, task=task, max_attempts=max_attempts, deadline=deadline, key=key
        )
    say_json(stored.to_json()) if as_json else say(_line(stored))


@wake.command()
def clear(task: Task = None, bot: Bot = None) -> None:
    """Clear the task's wake."""
    with _client(bot) as client:
        cleared = client.wakes.clear(task)
    say(_line(cleared) if cleared else "It had no wake.")


@wake.command()
def show(task: Task = None, bot: Bot = None, as_json: AsJson = False) -> None:
    """Show the notes of the task's consumed wakes, and of its scheduled one."""
    with _client(bot) as client:
        context = client.wakes.context(task)
    if as_json:
        say_json(context.to_json())
        return
    say(f"{context.name}, of {context.bot}{', finished' * bool(context.finished_at)}", bold=True)
    for each in filter(None, (*context.consumed, context.scheduled)):
        say(f"\n{each.attempt}. {each.standing()}\n{each.notes}")


@wake.command("yield")
def yield_run(task: Task = None, bot: Bot = None) -> None:
    """Finish this run with no notice, as waiting for the task's wake. Refused if it has none."""
    with _client(bot) as client:
        client.wakes.yield_run(task)


@wake.command()
def finish(task: Task = None, bot: Bot = None) -> None:
    """Finish the task for good. Its wake never fires."""
    with _client(bot) as client:
        client.wakes.finish(task)


@wake.command()
def wait(
    timeout: Annotated[str | None, typer.Option(help="Such as 0 or 20m. [default: none]")] = None,
    task: Annotated[str | None, typer.Option(help="Only this task's.")] = None,
    bot: Bot = None,
    as_json: AsJson = False,
) -> None:
    """Wait for a due wake of this bot, consume it and print its notes. Exits with 3 if none."""
    from sayso.core.durations import parse_duration
    from sayso.core.errors import InvalidInput

    try:
        seconds = None if timeout is None else parse_duration(timeout)
    except ValueError as error:
        raise InvalidInput(f"--timeout: {error}") from None
    with _client(bot) as client:
        due = client.wakes.wait(seconds, task=task)
    if due is None:
        raise typer.Exit(Exit.UNANSWERED)
    say_json(due.to_json()) if as_json else say(due.notes)


@wake.command("list")
def list_wakes(
    ended_too: Annotated[bool, typer.Option("--all", help="Also the latest that ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """For the person: list the wakes of every bot."""
    from sayso.client.approver.wakes import WakesClient
    from sayso.client.person import as_person

    found = as_person(lambda person: WakesClient(person.hub).wakes(ended_too=ended_too))
    if as_json:
        say_json([each.to_json() for each in found])
    else:
        say("\n".join(map(_line, found)) or "No wake is set. A bot sets one with `sayso wake set`.")


@wake.command("run")
def run_now(wake_id: WakeId) -> None:
    """For the person: make a wake due now."""
    from sayso.client.approver.wakes import WakesClient
    from sayso.client.person import as_person

    say(_line(as_person(lambda person: WakesClient(person.hub).run_now(wake_id))))


@wake.command()
def cancel(wake_id: WakeId) -> None:
    """For the person: cancel a wake."""
    from sayso.client.approver.wakes import WakesClient
    from sayso.client.person import as_person

    say(_line(as_person(lambda person: WakesClient(person.hub).cancel(wake_id))))


@wake.command()
def give(
    task: Annotated[str, typer.Argument(help="The task's name.")],
    bot: Annotated[str, typer.Argument(help="The bot that is to have it.")],
    person: Annotated[str | None, typer.Option(help="Whose task, on a team hub.")] = None,
) -> None:
    """For the person: give a task to another bot. The wake that it has never fires."""
    from sayso.client.approver.wakes import WakesClient
    from sayso.client.person import as_person
    from sayso.core.values import parse
    from sayso.core.wakes import Handover

    handover = parse(Handover, {"bot": bot, "person": person})
    given = as_person(lambda approver: WakesClient(approver.hub).give(task, handover))
    say(f"{given.name} now belongs to {given.bot}.")


def _client(bot: str | None) -> "Client":
    from sayso.client.sync_client import Client

    return Client(bot=bot)


def _line(shown: "Wake") -> str:
    from sayso.core.text import one_line

    names = (one_line(shown.bot), one_line(shown.task))
    return "  ".join((shown.id, *names, shown.standing(), one_line(shown.notes, 60)))
