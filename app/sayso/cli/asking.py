"""Commands for bots."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sayso.cli.exits import Exit, warn
from sayso.cli.output import AsJson, say, say_json
from sayso.core.errors import InvalidInput

if TYPE_CHECKING:
    from sayso.client.results import Result

commands = typer.Typer()

Bot = Annotated[str | None, typer.Option(help="The name under which the person knows this bot.")]
Team = Annotated[
    str | None,
    typer.Option(envvar="SAYSO_TEAM", help="The team whose maintainers may answer too."),
]


def _many(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, default_factory=list, show_default=False)


@commands.command()
def ask(
    *,
    title: Annotated[str | None, typer.Argument(help="One line that says what you need.")] = None,
    file: Annotated[list[Path], _many("PATH", "A file to show as evidence.")],
    choice: Annotated[list[str], _many("ID=A,B", "A single choice. ID=@FILE reads a line each.")],
    multi: Annotated[list[str], _many("ID=A,B", "A multiple choice.")],
    other: Annotated[list[str], _many("ID", "Let this choice take an answer of the person's own.")],
    pick: Annotated[list[str], _many("ID=@FILE", "One entry of a long, searchable list.")],
    pick_many: Annotated[list[str], _many("ID=@FILE", "Several entries of such a list.")],
    score: Annotated[list[str], _many("ID=LOW,HIGH", "A score on ordered levels.")],
    text: Annotated[list[str], _many("ID[=PROMPT]", "Free text.")],
    output: Annotated[list[str], _many("NAME=VALUE", "What an earlier step produced.")],
    spend: Annotated[
        list[str], _many("NAME=N/MAX", "Spend against a ceiling: 'GPUs=310/400 USD'.")
    ],
    do: Annotated[bool, typer.Option("--do", help="Ask for help: Done or Can't.")] = False,
    secret: Annotated[bool, typer.Option("--secret", help="Ask for a secret; print it.")] = False,
    secret_file: Annotated[Path | None, typer.Option(help="Put the secret in a new file.")] = None,
    review: Annotated[str | None, typer.Option(help="Markdown, or @FILE.")] = None,
    request: Annotated[Path | None, typer.Option(help="A JSON file with the request.")] = None,
    timeout: Annotated[str | None, typer.Option(help="Such as 90 or 20m. [default: 10m]")] = None,
    bot: Bot = None,
    run: Annotated[str | None, typer.Option(help="The run that this belongs to.")] = None,
    key: Annotated[str | None, typer.Option(help="Makes a retry find the first request.")] = None,
    team: Team = None,
    to_team: Annotated[bool, typer.Option("--to-team", help="Notify its maintainers.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask the person, and wait.

    Exits with 0 for yes or answered, 1 for no, 2 for bad input, 3 for expired or withdrawn,
    4 for no hub, and 5 if the hub refuses.
    """
    from sayso.cli import drafting
    from sayso.client.sync_client import Client

    options = drafting.read_request(request) if request else {}
    if review and review.startswith("@"):
        review = drafting.read_text(Path(review[1:]))
    given = {
        "title": title,
        "review": review,
        "timeout": timeout,
        "bot": bot,
        "run": run,
        "key": key,
        "team": team,
        "to_team": to_team or None,
    }
    options |= {name: value for name, value in given.items() if value is not None}
    questions = [
        *(drafting.question("choice", flag) for flag in choice),
        *(drafting.question("choice", flag, multiple=True) for flag in multi),
        *(drafting.question("pick", flag) for flag in pick),
        *(drafting.question("pick", flag, multiple=True) for flag in pick_many),
        *(drafting.question("score", flag) for flag in score),
        *map(drafting.text_question, text),
    ]
    if unknown := set(other) - {question["id"] for question in questions}:
        raise InvalidInput(f"--other {min(unknown)}: there is no such choice")
    lists: dict[str, list[Any]] = {
        "questions": [question | {"other": question["id"] in other} for question in questions],
        "files": file,
        "outputs": list(map(drafting.output, output)),
        "spend": list(map(drafting.spend, spend)),
    }
    options |= {name: (options.get(name) or []) + more for name, more in lists.items() if more}
    if "title" not in options:
        raise InvalidInput("give a TITLE, or a --request file with one")
    if sum(map(bool, (do, secret or secret_file, options.get("questions")))) > 1:
        raise InvalidInput("ask for help, for a secret, or questions, but only one of them")
    if any(
        isinstance(q, dict) and q.get("type") == "secret" for q in options.get("questions") or []
    ):
        raise InvalidInput(
            "ask for a secret with --secret or --secret-file, so it has a place to go"
        )
    if secret and as_json and not secret_file:
        raise InvalidInput("--json never prints a secret; add --secret-file")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it withdraws first.
    with Client() as client:
        if secret or secret_file:
            result = client.ask_secret(file=secret_file, **options)
        else:
            result = client.ask_help(**options) if do else client.ask(**options)
    if as_json:
        say_json(result.to_json())
    elif secret and not secret_file:
        typer.echo(result.secret() or "", nl=bool(result), color=True)
    else:
        _print_ending(result)
    raise typer.Exit(_status(result))


@commands.command()
def notify(
    body: Annotated[str, typer.Argument(help="What happened.")],
    kind: Annotated[
        str, typer.Option(help="done, delegation-settled, failed, stuck or needs-attention.")
    ] = "done",
    bot: Bot = None,
    task: Annotated[str | None, typer.Option(help="What the bot was asked to do.")] = None,
) -> None:
    """Tell the person something that needs no answer."""
    from sayso.client import sync_client

    sync_client.notify(body, bot=bot, kind=kind, task=task)


@commands.command(context_settings={"allow_interspersed_args": False})
def run(
    command: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")
    ],
    bot: Bot = None,
    task: Annotated[str | None, typer.Option(help="What the command is meant to do.")] = None,
    task_name: Annotated[
        str | None, typer.Option(help="The task that this is a run of, whose wake it may set.")
    ] = None,
    team: Team = None,
    claim: Annotated[str | None, typer.Option(hidden=True)] = None,  # From the hub, for a wake.
) -> None:
    """Run a program as a bot, and tell the person how it ended.

    It gets a token that is good for this run alone. Its output and exit status pass through.
    """
    import asyncio
    import shlex

    from sayso.client.launcher import launch
    from sayso.core.bots.runs import Launch
    from sayso.core.credentials import mask_text
    from sayso.core.text import clip, storable
    from sayso.core.values import parse

    task = task or clip(mask_text(storable(shlex.join(command))), 500)
    names = {"bot": bot or Path(command[0]).name, "task_name": task_name, "team": team}
    started = parse(Launch, names | {"task": task, "claim": claim})
    status = asyncio.run(launch(command, started, warn))
    raise typer.Exit(status if status >= 0 else 128 - status)


@commands.command()
def demo() -> None:
    """Have a sample bot ask you something, with evidence."""
    from sayso.cli.demo import ask_as_sample_bot

    _print_ending(ask_as_sample_bot())


@commands.command()
def mcp() -> None:
    """Serve Sayso's tools to a model, over MCP on standard input and output."""
    from sayso.mcp import relay

    relay.run()


def _print_ending(result: "Result") -> None:
    from sayso.core.kinds import Kind

    if result.kind is Kind.QUESTION and result.answers and result.decision:
        for name, values in result.answers.items():
            say("\n".join(f"{name}={value}" for value in values))
    else:
        say(("yes" if result else "no") if result.decision else result.status)
    if result.note:
        say(f"note: {result.note}")


def _status(result: "Result") -> Exit:
    if result.decision is None:
        return Exit.UNANSWERED
    return Exit.YES if result else Exit.NO
