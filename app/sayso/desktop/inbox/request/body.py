"""All that a request shows: its action, its risk and its evidence."""

from PySide6.QtWidgets import QVBoxLayout

from sayso.core.actions import Action, Risk
from sayso.core.evidence import StoredFile
from sayso.core.requests import Request
from sayso.core.text import plural, reveal
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.inbox.evidence_tabs import Document, EvidenceTabs
from sayso.desktop.inbox.request.facts import Facts, needs_a_tab
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Paragraph, Tone, column, emphasised

_RISK_LOOK: dict[str, tuple[str, Tone]] = {
    "low": ("○", "muted"),
    "medium": ("◆", "warning"),
    "high": ("▲", "danger"),
}
# A longer text gets a tab, whose view is built for size.
_MAX_BOX_CHARS = 3_000
_MAX_BOX_LINES = 14


def request_body(request: Request, link: HubLink) -> QVBoxLayout:
    title = Paragraph(reveal(request.title))
    title.setFont(emphasised(title.font(), 1.3 if len(request.title) < 200 else 1))
    layout, tabs = column(title, spacing=10), list[Document | StoredFile]()
    if request.is_high and not (request.risk and request.risk.level == "high"):
        layout.addWidget(_risk_line(Risk(level="high", reason="the bot says so")))
    elif request.risk:
        layout.addWidget(_risk_line(request.risk))
    if request.action:
        tabs += _add_action(layout, request.action)
    evidence = request.evidence
    if evidence.outputs or evidence.spend:
        layout.addWidget(Facts(evidence))
    if request.review:
        tabs.append(Document("Review", "review.md", request.review))
    tabs += evidence.files
    long_outputs = filter(needs_a_tab, evidence.outputs)
    tabs += [Document(output.name, "output.txt", output.value) for output in long_outputs]
    if tabs:
        layout.addWidget(EvidenceTabs(link, request.id, tabs), 1)
    for note in request.small_print:
        layout.addWidget(Paragraph(reveal(note)))
    return layout


def _risk_line(risk: Risk) -> Paragraph:
    sign, tone = _RISK_LOOK[risk.level]
    line = Paragraph(f"{sign} {reveal(risk.shown)}", tone)
    if risk.level == "high":
        line.setFont(emphasised(line.font()))
    return line


def _add_action(layout: QVBoxLayout, action: Action) -> list[Document]:
    """Returns what needs a tab."""
    tabs = []
    for title, text in (("Whole call", action.text), ("Options", action.options)):
        if not text:
            continue
        lines = text.count("\n") + 1
        if len(text) <= _MAX_BOX_CHARS and lines <= _MAX_BOX_LINES:
            layout.addWidget(CommandBox(text, title))
        else:
            size = f"{plural(lines, 'line')}, {plural(len(text), 'character')}"
            layout.addWidget(Paragraph(f"{title}: {size}. Read it to its end below.", "warning"))
            tabs.append(Document(title, "call.sh", reveal(text)))
    context = [action.folder and f"in {action.folder}", action.purpose and f"“{action.purpose}”"]
    if any(context):
        layout.addWidget(Paragraph(reveal(" · ".join(filter(None, context))), "muted"))
    return [Document("Changes", "changes.diff", action.diff), *tabs] if action.diff else tabs
