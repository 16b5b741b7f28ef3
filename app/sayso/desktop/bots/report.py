"""What an agent has said and done, as parts of a page."""

from collections.abc import Iterator

from PySide6.QtWidgets import QLayout, QWidget

from sayso.core.actions import Step
from sayso.core.bots.messages import Message
from sayso.core.bots.roster import RecentStep, RunDetail
from sayso.core.bots.steps import gist_of, in_words
from sayso.core.kinds import Kind
from sayso.core.notices import Notice
from sayso.core.text import clip, one_line, plural, relative_path, reveal
from sayso.desktop.bots.parts import said
from sayso.desktop.bots.steps import step_lines
from sayso.desktop.evidence.inline import InlineFile
from sayso.desktop.headlines import repeats
from sayso.desktop.inbox.lines import card_line, code_label, marked_line
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import Card, Shaded, section_label, strong_label
from sayso.desktop.theme import fixed_font
from sayso.desktop.widgets import Label, Paragraph, Tone, column

_MAX_FILES = 8
_MAX_RESULT_CHARS = 400

Part = QWidget | QLayout


def notice_parts(notice: Notice, headline: str) -> Iterator[Part]:
    if notice.outcome and (notice.outcome.claim or not headline.endswith("?")):
        claim = notice.outcome.claim
        doubt = f"It says “{one_line(claim)}”, but its steps do not show that." if claim else ""
        yield marked_line(
            Mark.EXCLAMATION, doubt or "It stopped before the work was done.", "warning"
        )
    is_said_above = notice.body.strip() == headline.removeprefix("Failed: ")
    if notice.body.strip() and not (is_said_above or (notice.kind is Kind.STUCK and notice.steps)):
        # What a program printed is no Markdown, and a failure is mostly that.
        name = "output.txt" if notice.kind is Kind.FAILED else "reply.md"
        yield Shaded(InlineFile(name, notice.body), margin=2)
    if notice.steps:
        yield Card(*(_with_result(*each) for each in repeats(notice.steps)))


def work_parts(detail: RunDetail, notice: Notice | None) -> Iterator[Part]:
    run, files = detail.run, detail.changed_files
    in_notice = {(step.tool, gist_of(step.input)) for step in notice.steps} if notice else set()
    if files:
        card = _card("Changed in this turn", plural(len(files), "file"))
        for path in files[:_MAX_FILES]:
            card.add_row(code_label(relative_path(path, run.project)))
        if more := len(files[_MAX_FILES:]):
            card.add_row(Label(f"and {more} more", "muted"))
        yield card
    owners = {None: ("Last steps", "")} | {
        each.id: (f"Subagent: {one_line(each.name, 40)}", each.state.label.lower())
        for each in run.subagents
    }
    for owner, title in owners.items():
        steps = [step for step in detail.steps if step.subagent == owner]
        steps = [step for step in steps if not _is_among(step, files, run.project)]
        has_news = any(
            step.status != "failed" or (step.tool, step.gist) not in in_notice for step in steps
        )
        if has_news or owner:
            card = _card(*title)
            for line in step_lines(steps, run.project):
                card.add_row(line)
            yield card
    if detail.messages:
        yield column(section_label("Messages"), *map(_message, detail.messages), spacing=10)


def _is_among(step: RecentStep, files: tuple[str, ...], project: str | None) -> bool:
    """Whether it is an edit that the list of changed files already tells of."""
    verb, target = in_words(step.tool, step.gist, project)
    changed = (relative_path(path, project) for path in files)
    return step.status == "ok" and verb in ("Edit", "Write") and target in changed


def _card(title: str, aside: str) -> Card:
    return Card(card_line(strong_label(title), aside=aside), padding=7)


def _with_result(step: Step, times: int) -> QLayout:
    verb, target = in_words(step.tool, gist_of(step.input), None)
    call = code_label(" ".join(filter(None, (verb, target))))
    mark = MarkLabel(Mark.REPEAT if times > 1 else Mark.CROSS, "warning")
    line = card_line(mark, call, aside=f"×{times}" * (times > 1))
    if not step.result.strip():
        return line
    result = Paragraph(reveal(clip(step.result.strip(), _MAX_RESULT_CHARS)), "muted")
    result.setFont(fixed_font())
    return column(line, result)


def _message(message: Message) -> QLayout:
    tone: Tone = "muted" if message.delivered_at else "warning"
    fate = message.shown_status + (f", from the room {message.room}" if message.room else "")
    return said(message.from_bot, message.created_at, message.text, fate, tone)
