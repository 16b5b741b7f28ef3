"""Commands for the person: see what waits, answer it, and look back."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli.output import AsJson, say, say_json
from sayso.core.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from sayso.client.approver import Approver
    from sayso.core.requests import Request

commands = typer.Typer()

RequestId = Annotated[str, typer.Argument(metavar="ID", help="The request's id, such as k3f9.")]


@commands.command("list")
def list_requests(
    ended_too: Annotated[bool, typer.Option("--all", help="Include ended requests.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the requests that wait for you."""
    from sayso.cli import views
    from sayso.client.person import as_person

    async def fetch(approver: "Approver") -> "list[Request]":
        requests = [request async for request in approver.requests(ended_too=ended_too)]
        await approver.mark_shown([request.id for request in requests if request.is_open])
        return requests

    requests = as_person(fetch)
    if as_json:
        say_json([request.to_json() for request in requests])
    else:
        say("\n".join(map(views.request_line, requests)) or "Nothing waits. Try `sayso demo`.")


@commands.command()
def show(
    request_id: RequestId,
    file: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print this evidence file instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a request, with its evidence and how it ended."""
    from sayso.cli import views
    from sayso.client.person import as_person
    from sayso.core.formats.decoding import decode_text

    async def fetch(approver: "Approver") -> "Request":
        request = await approver.request(request_id)
        if request.is_open and file is None:
            await approver.mark_shown([request.id])
        return request

    request = as_person(fetch)
    if file is not None:
        hashes = {each.name: each.sha256 for each in request.evidence.files}
        if file not in hashes:
            raise NotFound(f"request {request.id} has no file {file}")
        data = as_person(lambda approver: approver.file(request.id, hashes[file]))
        if sys.stdout.isatty():
            say(decode_text(data).replace("\r\n", "\n"))
        else:
            sys.stdout.buffer.write(data)
    elif as_json:
        say_json(request.to_json())
    else:
        views.show_request(request, every_option=True)


@commands.command()
def answer(
    request_id: RequestId,
    values: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[yes|no|QUESTION=VALUE]...",
            help="Repeat a question for several values. What you leave out is asked.",
        ),
    ] = None,
    note: Annotated[str, typer.Option(help="A note for the bot.")] = "",
    always: Annotated[bool, typer.Option("--always", help="Make a rule of the answer.")] = False,
    scope: Annotated[
        Literal["run", "project", "bot", "everywhere"] | None,
        typer.Option(help="Where the rule holds. Default: the project, or else the bot."),
    ] = None,
    prefix: Annotated[
        str | None, typer.Option(help="Cover every command that begins so, such as 'npm test'.")
    ] = None,
    kind: Annotated[
        bool, typer.Option("--kind", help="Cover its whole kind, such as pushes to main.")
    ] = False,
    lasts: Annotated[
        str | None, typer.Option("--for", metavar="DURATION", help="End the rule after, say, 8h.")
    ] = None,
) -> None:
    """Answer a request."""
    from sayso.cli import forms
    from sayso.client.person import as_person
    from sayso.core.permits.rules import Remember
    from sayso.core.values import parse

    terms = {"scope": scope, "prefix": prefix, "lasts": lasts}
    if not always and (kind or any(term is not None for term in terms.values())):
        raise InvalidInput(
            "--scope, --prefix, --kind and --for describe a rule: they need --always"
        )
    remember = parse(Remember, terms | {"by_kind": kind}) if always else None
    request = as_person(lambda approver: approver.request(request_id))
    given = forms.answer_from(request, values or [], note).model_copy(update={"remember": remember})
    ended = as_person(lambda approver: approver.answer(request, given))
    say(f"{request.id}: {ended.outcome}" + ", and remembered" * (always and request.is_open))


@commands.command()
def history(
    words: Annotated[list[str] | None, typer.Argument(help="Words that must all occur.")] = None,
    export: Annotated[
        Literal["jsonl", "csv"] | None, typer.Option(help="Write every match in this format.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="The file to export to.")] = None,
) -> None:
    """Search ended requests and notices, or export them."""
    import io

    from sayso.client.export import export_history, save_history
    from sayso.client.person import as_person
    from sayso.core.text import one_line, plural

    text = " ".join(words or [])
    if output:
        count = as_person(lambda approver: save_history(approver, text, output, export))
        say(f"Wrote {plural(count, 'row')} to {output}.")
    elif export:
        stream = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="", write_through=True)
        as_person(lambda approver: export_history(approver, text, export, stream))
        stream.detach()
    else:
        for row in as_person(lambda approver: approver.history(text)):
            when = f"{row.created_at.astimezone():%Y-%m-%d %H:%M}"
            name, gist = row.id if row.is_request else "-", one_line(row.gist, 80)
            say(f"{when}  {name:<4}  {row.outcome:<15}  {one_line(row.bot)}  {gist}")
