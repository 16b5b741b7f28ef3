"""What a call would destroy: files, commits, uncommitted changes, and the script that does it."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from PySide6.QtWidgets import QHBoxLayout, QLayout, QWidget

from sayso.core.previews import BranchChange, Commit, Preview, Script
from sayso.core.text import file_size, one_line, plural
from sayso.desktop.buttons import Button
from sayso.desktop.evidence.inline import InlineFile
from sayso.desktop.inbox.lines import card_line, code_label, marked_line
from sayso.desktop.inbox.rows import age
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import Card
from sayso.desktop.theme import fixed_font
from sayso.desktop.widgets import Elided, Label, Tone, emphasised

_MAX_OPEN_ROWS = 5  # Of a list; the others are behind "Show".
_SHORT_ID_CHARS = 7


def preview_parts(
    preview: Preview, folder: str, *, can_be_allowed: bool
) -> Iterator[QWidget | QLayout]:
    if preview.files:
        yield _files(preview)
    yield from map(_branch, preview.branches)
    if can_be_allowed:
        yield from _remarks(preview)
    if preview.diff:
        changes = Card(_title("What would be discarded", "plain"), padding=7)
        changes.add_row(InlineFile("changes.diff", preview.diff, folder), is_padded=False)
        yield changes
    yield from map(_script, preview.scripts)


def _remarks(preview: Preview) -> Iterator[QLayout]:
    if preview.copy_status == "will-keep":
        yield marked_line(Mark.UNDO, "If you allow it, Sayso first keeps a copy.", "good")
    elif preview.copy_status == "cannot-keep":
        why = preview.remark or "No copy can be kept."
        yield marked_line(Mark.EXCLAMATION, f"This cannot be undone. {why}", "warning")
    if preview.remark and preview.copy_status != "cannot-keep":
        yield marked_line(Mark.EXCLAMATION, preview.remark, "muted")
    if not preview.is_complete:
        unfinished = "Sayso ran out of time while it looked, so there may be more."
        yield marked_line(Mark.EXCLAMATION, unfinished, "warning")


def _files(preview: Preview) -> Card:
    count = max(preview.file_count, len(preview.files))
    title = _title(
        f"{'Work in ' * bool(preview.diff)}{plural(count, 'file')} would be lost",
        "danger",
        file_size(preview.total_size),
    )
    card = Card(title, tint="danger", padding=7)
    lines = [
        card_line(code_label(file.path), aside=f"{file.note} · {file_size(file.size)}")
        for file in preview.files
    ]
    _add_list(card, lines, count, "file")
    return card


def _branch(change: BranchChange) -> Card:
    name = one_line(change.name, 60)
    lost, gained = (
        max(change.lost_count, len(change.lost)),
        max(change.gained_count, len(change.gained)),
    )
    fetched = f"as last fetched, {_ago(change.fetched_at)}" if change.fetched_at else ""
    if not lost:
        card = Card(_title(f"{name} gains {plural(gained, 'commit')}", "plain", fetched), padding=7)
        _add_list(card, list(map(_commit, change.gained)), gained, "commit")
        return card
    title = _title(f"{name} loses {plural(lost, 'commit')}", "danger", fetched)
    card = Card(title, tint="danger", padding=7)
    _add_list(card, list(map(_commit, change.lost)), lost, "commit")
    if gained:
        summary = Label("and gains", "good"), Elided(plural(gained, "commit"))
        _add_folded(card, card_line(*summary), list(map(_commit, change.gained)))
    return card


def _ago(moment: datetime) -> str:
    return "just now" if datetime.now(UTC) - moment < timedelta(minutes=1) else f"{age(moment)} ago"


def _script(script: Script) -> Card:
    aside = f"see line {script.marked_line}" if script.marked_line else ""
    card = Card(_title(one_line(script.name, 80), "plain", aside), padding=7)
    excerpt = InlineFile(
        "script.sh", script.text, first_line=script.first_line, marked_line=script.marked_line
    )
    card.add_row(excerpt, is_padded=False)
    return card


def _title(text: str, tone: Tone, aside: str = "") -> QHBoxLayout:
    title = Elided(text, tone)
    title.setFont(emphasised(title.font()))
    sign = [MarkLabel(Mark.TRIANGLE, tone)] if tone == "danger" else []
    return card_line(*sign, title, aside=aside)


def _commit(commit: Commit) -> QHBoxLayout:
    (name := Label(one_line(commit.id)[:_SHORT_ID_CHARS], "muted")).setFont(fixed_font())
    whose = f"{one_line(commit.author, 24)} · {age(commit.at)}"
    return card_line(name, Elided(one_line(commit.subject)), aside=whose)


def _add_list(card: Card, lines: list[QHBoxLayout], count: int, noun: str) -> None:
    """`lines` are the first of `count`."""
    for line in lines[:_MAX_OPEN_ROWS]:
        card.add_row(line)
    folded = lines[_MAX_OPEN_ROWS:]
    if folded and count > len(lines):
        folded.append(card_line(Elided(f"and {count - len(lines):,} more", "muted")))
    if more := count - len(lines[:_MAX_OPEN_ROWS]):
        _add_folded(card, card_line(Elided(f"and {plural(more, f'more {noun}')}", "muted")), folded)


def _add_folded(card: Card, summary: QHBoxLayout, lines: list[QHBoxLayout]) -> None:
    """A summary, with a button that shows the lines under it."""
    card.add_row(summary)
    rows = [card.add_row(line) for line in lines]
    if not rows:
        return
    summary.addWidget(button := Button("Show", "link"))

    def toggle() -> None:
        is_opening = rows[0].isHidden()
        button.setText("Hide" if is_opening else "Show")
        for each in rows:
            each.setVisible(is_opening)

    button.clicked.connect(toggle)
    for each in rows:
        each.hide()
