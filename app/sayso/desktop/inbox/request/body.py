"""All that a request shows under its headline: its action, what that risks, and its evidence."""

import json
from collections.abc import Iterator

from PySide6.QtWidgets import QLayout, QWidget

from sayso.core.actions import Action, as_text
from sayso.core.evidence import StoredFile
from sayso.core.requests import Request
from sayso.core.text import capitalised, one_line, plural, relative_path, reveal
from sayso.desktop.evidence.inline import InlineFile
from sayso.desktop.headlines import has_own_title, headline_of
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.inbox.evidence_tabs import Document, EvidenceTabs
from sayso.desktop.inbox.lines import labelled, marked_line
from sayso.desktop.inbox.request.ending import is_expired_hold
from sayso.desktop.inbox.request.facts import Facts, needs_a_tab
from sayso.desktop.inbox.request.preview import preview_parts
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark
from sayso.desktop.panels import Card, Shaded
from sayso.desktop.widgets import Paragraph

# A longer text gets a view that is built for size.
_MAX_BOX_CHARS = 3_000
_MAX_BOX_LINES = 14
_MAX_NAME_CHARS = 30
_LEAVES_SANDBOX = "It would run outside the agent's sandbox, with all your rights."
_TEXT_ONLY = "Only the text of this call was judged. Sayso has not seen what it would affect."

Part = QWidget | QLayout


def request_body(request: Request, link: HubLink) -> Iterator[Part]:
    action, evidence = request.action, request.evidence
    folder = request.project or (action.folder if action else None) or ""
    if has_own_title(request):
        yield Paragraph(reveal(request.title))
    if action:
        yield from _call(action, request.project, is_grave=request.is_high)
    yield from _warnings(request)
    if action and action.diff:
        yield _framed(InlineFile("changes.diff", action.diff, folder))
    if request.preview:
        yield from preview_parts(
            request.preview, folder, can_be_allowed=request.is_open or is_expired_hold(request)
        )
    if evidence.outputs or evidence.spend:
        yield Facts(evidence)
    long_outputs = filter(needs_a_tab, evidence.outputs)
    tabs: list[Document | StoredFile] = [
        *evidence.files,
        *(Document(output.name, "output.txt", output.value) for output in long_outputs),
    ]
    if request.review and tabs:
        tabs.insert(0, Document("Review", "review.md", request.review))
    elif request.review:
        yield _framed(InlineFile("review.md", request.review))
    if tabs:
        yield EvidenceTabs(link, request.id, tabs)
    yield from (Paragraph(reveal(note)) for note in request.small_print)


def _call(action: Action, project: str | None, *, is_grave: bool) -> Iterator[Part]:
    text = None if _is_named_in_diff(action) else action.text
    for title, whole in (("Whole call", text), ("Options", action.options)):
        if not whole:
            continue
        lines = whole.count("\n") + 1
        is_short = len(whole) <= _MAX_BOX_CHARS and lines <= _MAX_BOX_LINES
        if is_short and (arguments := _arguments(whole)):
            yield Shaded(labelled(*((name, Paragraph(reveal(value))) for name, value in arguments)))
        elif is_short:
            yield CommandBox(whole, title, is_grave=is_grave)
        else:
            size = f"{plural(lines, 'line')}, {plural(len(whole), 'character')}"
            yield marked_line(Mark.EXCLAMATION, f"{title}: {size}. Read it to its end.", "warning")
            yield _framed(InlineFile("call.sh", reveal(whole)))
    if action.folder and action.folder != project:
        yield Paragraph(reveal(f"In {relative_path(action.folder, project)}"), "muted")


def _arguments(text: str) -> list[tuple[str, str]]:
    """A tool's arguments by name, if the text is those and showing them so would hide nothing."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return []
    if not isinstance(found, dict) or text not in (as_text(found), as_text(found, indent=2)):
        return []
    if any(one_line(name, _MAX_NAME_CHARS) != name for name in found):
        return []
    return [(name, as_text(value) or json.dumps(value)) for name, value in found.items()]


def _is_named_in_diff(action: Action) -> bool:
    """Whether its text is only the path that heads its diff."""
    return (action.diff or "").startswith(f"--- {action.text}\n+++ {action.text}\n@@ -")


def _warnings(request: Request) -> Iterator[Part]:
    risk, preview = request.risk, request.preview
    reason = capitalised(risk.reason or "") if risk else ""
    has_losses = preview and (preview.files or preview.branches or preview.diff)
    if request.is_high and not has_losses:
        if not (risk and risk.level == "high"):
            reason = "The bot says so"
        is_news = preview is None and reason not in ("", headline_of(request))
        yield marked_line(Mark.TRIANGLE, "High risk." + f" {reason}." * is_news, "danger")
    elif risk and risk.level == "medium" and reason and not has_losses:
        yield marked_line(Mark.DIAMOND, f"{reason}.", "muted")
    if request.leaves_sandbox:
        yield marked_line(Mark.EXCLAMATION, _LEAVES_SANDBOX, "warning")
    if request.action and risk and risk.level == "high" and preview is None:
        yield marked_line(Mark.EXCLAMATION, _TEXT_ONLY, "muted")


def _framed(file: InlineFile) -> Card:
    card = Card()
    card.add_row(file, is_padded=False)
    return card
