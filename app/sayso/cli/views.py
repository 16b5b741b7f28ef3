"""Requests and notices, as a terminal shows them."""

import textwrap
from datetime import UTC, datetime

from sayso.cli.output import say
from sayso.core.durations import countdown
from sayso.core.evidence import Evidence
from sayso.core.kinds import Kind
from sayso.core.notices import Notice
from sayso.core.previews import BranchChange, Preview, Script
from sayso.core.questions import Question
from sayso.core.requests import Request
from sayso.core.text import file_size, one_line, plural

_MAX_OPTIONS = 30


def request_line(request: Request) -> str:
    bot, gist = one_line(request.bot), one_line(request.gist, 80)
    return f"{request.id}  {_status(request):<11}  {bot}  {gist}"


def notice_line(notice: Notice) -> str:
    return f"{notice.kind.label}  {one_line(notice.bot)}  {one_line(notice.body)}"


def show_request(request: Request, *, every_option: bool = False) -> None:
    say(f"{request.id}  {one_line(request.bot)}  {_status(request)}", bold=True)
    _block(request.team and f"for {one_line(request.ownership)}", "  ")
    _block(request.headline, "  ")
    if request.risk:
        say(f"  {request.risk.shown}", color="red" if request.risk.level == "high" else None)
    if request.is_high and not (request.risk and request.risk.level == "high"):
        say("  High risk: the bot says so", color="red")
    if action := request.action:
        for text in (action.text, action.options, action.diff):
            _block(text)
        _block(action.folder and f"in {action.folder}", "  ")
    _block(request.machine and f"on {request.machine}", "  ")
    if request.preview:
        _show_preview(request.preview)
    _block(request.review)
    _show_evidence(request.evidence)
    _block("\n".join(request.small_print))
    if request.kind not in (Kind.APPROVAL, Kind.HELP):
        for question in request.questions:
            show_question(question, every_option=every_option)
    show_ending(request)


def show_question(question: Question, *, every_option: bool = False) -> None:
    traits = [question.type, "several" * question.multiple, "or your own" * question.other]
    _block(f"{question.id} ({', '.join(filter(None, traits))}) {question.prompt or ''}", "  ")
    _block(question.destination and f"goes to {question.destination}", "    ")
    shown = question.options if every_option else question.options[:_MAX_OPTIONS]
    for option in shown:
        about = "".join(f" — {text}" for text in (option.label, option.starts) if text)
        _block(option.value + about, "    - ")
    if hidden := len(question.options) - len(shown):
        say(f"    and {hidden:,} more; `sayso show` lists them all")


def show_ending(request: Request) -> None:
    for name, values in request.answers.items():
        _block(f"{name} = {', '.join(values)}", "  ")
    if decision := request.decision:
        when = f"{decision.at.astimezone():%Y-%m-%d %H:%M}"
        say(f"  {request.outcome} by {one_line(decision.by)}, {when}, through the {decision.via}")
    _block(request.note and f"Note: {request.note}", "  ")
    _block(request.remark, "  ")
    _block(request.execution, "  ")


def _show_preview(preview: Preview) -> None:
    if preview.files:
        count = f"{'' if preview.is_complete else 'over '}{plural(preview.file_count, 'file')}"
        say(f"  Would be lost: {count}, {file_size(preview.total_size)}")
    for file in preview.files:
        say(f"    {one_line(file.path, 1_000)}  {file_size(file.size)}, {one_line(file.note)}")
    if preview.file_count > len(preview.files):
        say(f"    and {preview.file_count - len(preview.files):,} more")
    if preview.diff:
        say("  Changes that would be discarded:")
        _block(preview.diff)
    for branch in preview.branches:
        _show_branch(branch)
    for script in preview.scripts:
        _show_script(script)
    if preview.copy_status == "will-keep":
        say("  Sayso keeps a copy first; `sayso undo` puts it back.")
    elif preview.copy_status:
        say("  No copy can be kept.", color="red")
    _block(preview.remark, "  ")


def _show_branch(branch: BranchChange) -> None:
    fetched = branch.fetched_at
    when = f", as fetched on {fetched.astimezone():%Y-%m-%d %H:%M}" if fetched else ""
    sides = (
        ("loses", branch.lost, branch.lost_count),
        ("gains", branch.gained, branch.gained_count),
    )
    for verb, commits, count in sides:
        if count:
            say(f"  {one_line(branch.name)} {verb} {plural(count, 'commit')}{when}:")
        for commit in commits:
            say(
                f"    {one_line(commit.id)}  {one_line(commit.subject)} ({one_line(commit.author)})"
            )
        if count > len(commits):
            say(f"    and {count - len(commits):,} more")


def _show_script(script: Script) -> None:
    say(f"  {one_line(script.name)}:")
    for number, line in enumerate(script.text.split("\n"), script.first_line):
        is_marked = number == script.marked_line
        say(
            f"  {'>' if is_marked else ' '} {number:>4} | {line}",
            color="red" if is_marked else None,
        )


def _show_evidence(evidence: Evidence) -> None:
    for output in evidence.outputs:
        _block(f"{output.name} ({output.status}): {output.value}", "  ")
    for spend in evidence.spend:
        _block(f"{spend.name}: {spend.shown}", "  ")
    for file in evidence.files:
        _block(f"file {file.name} ({plural(file.size, 'byte')})", "  ")


def _block(text: str | None, margin: str = "  | ") -> None:
    """Always indented, so that a bot's lines cannot pass for Sayso's own."""
    if text:
        say(textwrap.indent(text.rstrip("\n"), margin, lambda _: True))


def _status(request: Request) -> str:
    if request.is_open:
        return f"{countdown((request.expires_at - datetime.now(UTC)).total_seconds())} left"
    return request.outcome
