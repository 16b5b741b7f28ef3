"""Writing History and Activity out, for a script or a spreadsheet."""

import csv
import io
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, TextIO

from sayso.client.approver import Approver
from sayso.core.errors import Unavailable
from sayso.core.events import Item
from sayso.core.requests import Request
from sayso.core.text import reveal
from sayso.core.values import Value
from sayso.system.files import write_atomically

Format = Literal["jsonl", "csv"]

_COLUMNS = (
    "id",
    "asked",
    "bot",
    "kind",
    "title",
    "detail",
    "outcome",
    "answers",
    "by",
    "via",
    "note",
)


class Table:
    """Writes values as lines of JSON, or as CSV in which a bot's text stays text."""

    def __init__(self, file: TextIO, form: Format, columns: Sequence[str]) -> None:
        self.count = 0
        self._file = file
        self._csv = csv.DictWriter(file, columns, quoting=csv.QUOTE_ALL) if form == "csv" else None
        if self._csv:
            file.write("\ufeff")  # Without it, Excel reads UTF-8 as a legacy code page.
            self._csv.writeheader()

    def add(self, value: Value, cells: Mapping[str, str]) -> None:
        self.count += 1
        if self._csv:
            self._csv.writerow({name: _as_cell(text) for name, text in cells.items()})
        else:
            self._file.write(value.model_dump_json(ensure_ascii=True) + "\n")


def format_of(path: Path) -> Format:
    return "csv" if path.suffix.lower() == ".csv" else "jsonl"


def save_text(path: Path, text: str) -> None:
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise Unavailable(f"cannot write {path}: {error.strerror}") from None


async def save_history(
    approver: Approver, text: str, path: Path, form: Format | None = None
) -> int:
    """Export to a file, whose name chooses the format unless that is given."""
    exported = io.StringIO(newline="")
    count = await export_history(approver, text, form or format_of(path), exported)
    save_text(path, exported.getvalue())
    return count


async def export_history(approver: Approver, text: str, form: Format, file: TextIO) -> int:
    """Write what matches `text`, newest first, and return how many there were."""
    table = Table(file, form, _COLUMNS)
    async for item in _matching(approver, text):
        table.add(item, _row(item))
    return table.count


async def _matching(approver: Approver, text: str) -> AsyncIterator[Item]:
    before = None
    while rows := await approver.history(text, before):
        for row in rows:
            yield await (approver.request(row.id) if row.is_request else approver.notice(row.id))
        before = rows[-1].seq


def _row(item: Item) -> dict[str, str]:
    row = {"id": item.id, "asked": item.created_at.isoformat(), "bot": item.bot, "kind": item.kind}
    if not isinstance(item, Request):
        return row | {"title": item.task or "", "detail": item.body, "outcome": item.kind.label}
    answers = (f"{name}={', '.join(values)}" for name, values in item.answers.items())
    return row | {
        "title": item.title,
        "detail": item.action.text if item.action else item.review or "",
        "outcome": item.outcome,
        "answers": "; ".join(answers),
        "by": item.decision.by if item.decision else "",
        "via": item.decision.via if item.decision else "",
        "note": item.note,
    }


def _as_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = reveal(text)
    is_formula = text.startswith(("\t", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return "'" + text if is_formula else text
