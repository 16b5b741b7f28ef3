"""The command that tells what agents did."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli.output import AsJson, say, say_json
from sayso.core.text import one_line, plural

if TYPE_CHECKING:
    from sayso.client.approver import Approver
    from sayso.core.activity import Activity, ActivityFilter

commands = typer.Typer()

_KINDS = "passed, ordered, rule, copied, unchecked, denied, request or notice"


@commands.command()
def activity(
    words: Annotated[list[str] | None, typer.Argument(help="Words that must all occur.")] = None,
    project: Annotated[Path | None, typer.Option(help="Only this folder's project.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help=f"Only {_KINDS}. Repeatable.")] = None,
    since: Annotated[str | None, typer.Option(help="How far back, such as 8h.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many rows to list.")] = 200,
    as_json: AsJson = False,
    export: Annotated[
        Literal["jsonl", "csv"] | None, typer.Option(help="Write every match in this format.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="The file to export to.")] = None,
) -> None:
    """List what agents did and why each call passed, newest first, or export it."""
    import io

    from sayso.client.approver.activity import ActivityClient
    from sayso.client.person import as_person

    wanted = _filter(words or [], project, kind or [], since)
    if output:
        count = as_person(lambda it: ActivityClient(it.hub).save(wanted, output, export))
        say(f"Wrote {plural(count, 'row')} to {output}.")
        return
    if export:
        stream = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="", write_through=True)
        try:
            as_person(lambda it: ActivityClient(it.hub).export(wanted, export, stream))
        finally:
            stream.detach()
        return

    async def read(approver: "Approver") -> tuple[list["Activity"], str]:
        client = ActivityClient(approver.hub)
        summary = ""
        if wanted.since and not (as_json or words or project or kind):
            summary = (await client.summary(wanted.since)).in_words()
        return await client.newest(wanted, limit + 1), summary

    rows, sentence = as_person(read)
    if as_json:
        say_json([row.to_json() for row in rows[:limit]])
        return
    if sentence:
        say(sentence, bold=True)
    for row in rows[:limit]:
        say(_line(row))
    if len(rows) > limit:
        say("There is more: raise --limit, or use --export.")
    elif not rows:
        is_filtered = words or project or kind or since
        say("Nothing matches." if is_filtered else "Nothing yet. Try `sayso connect claude-code`.")


def _filter(
    words: list[str], project: Path | None, kinds: list[str], since: str | None
) -> "ActivityFilter":
    from datetime import UTC, datetime, timedelta

    from sayso.core.activity import ActivityFilter
    from sayso.core.durations import parse_duration
    from sayso.core.errors import InvalidInput
    from sayso.core.values import parse
    from sayso.system.paths import project_of

    try:
        start = since and datetime.now(UTC) - timedelta(seconds=parse_duration(since))
    except (ValueError, OverflowError):
        raise InvalidInput("--since: write it like 30m, 8h or 7d") from None
    root = project and str(project_of(project.expanduser().resolve()))
    given = {"words": " ".join(words), "project": root, "kinds": kinds, "since": start or None}
    return parse(ActivityFilter, given)


def _line(row: "Activity") -> str:
    from sayso.core.activity import ActivityKind

    why = [one_line(row.reason, 100)]
    if row.copy_id:
        why.append(f"sayso undo {row.copy_id}")
    elif row.kind is ActivityKind.REQUEST:
        why.append(f"sayso show {row.item}")
    when, said = f"{row.at.astimezone():%d %b %H:%M}", "; ".join(filter(None, why))
    line = f"{when}  {row.kind:<9}  {one_line(row.bot, 40)}  {one_line(row.text, 100)}"
    return f"{line}  ({said})" if said else line
