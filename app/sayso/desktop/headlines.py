"""A request or a notice in one line that says what is at stake."""

import re
from collections import Counter
from pathlib import PureWindowsPath

from sayso.core.actions import Action, Step
from sayso.core.bots.steps import gist_of, in_words
from sayso.core.events import Item
from sayso.core.kinds import Kind
from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.core.text import capitalised, clip_middle, one_line, relative_path

_MAX_COMMAND_CHARS = 60
_MAX_PATH_CHARS = 120
_MAX_READ_CHARS = 2_000
# The titles that the hub gives to any call of a kind, each with the verb that replaces it.
_FILE_VERBS = {"Edit a file": "Edit", "Create a file": "Create", "Write over a file": "Write over"}
_COMMAND_TITLE = "Run a command"
_LINE_MARKUP = re.compile(r"^[ \t]*(?:#{1,6}|[-*+>]|\d{1,3}\.)[ \t]+", re.MULTILINE)
_EMPHASIS = re.compile(r"\*\*|`")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def headline_of(item: Item) -> str:
    return _request_headline(item) if isinstance(item, Request) else _notice_headline(item)


def has_own_title(request: Request) -> bool:
    """Whether its title says something that neither its headline nor its call does."""
    is_replaced = request.action is not None and request.title != headline_of(request)
    return is_replaced and request.title not in (_COMMAND_TITLE, *_FILE_VERBS)


def only_repeats_command(request: Request) -> bool:
    """Whether its headline says no more than its command does."""
    return request.action is not None and request.title == _COMMAND_TITLE and not request.preview


def first_sentence(markdown: str) -> str:
    return next(iter(_sentences(markdown[:_MAX_READ_CHARS])), "")


def project_name(project: str | None) -> str:
    return PureWindowsPath(project or "").name


def repeats(steps: tuple[Step, ...]) -> list[tuple[Step, int]]:
    """Each different call with its last result, and how often it was made."""
    counts = Counter((step.tool, step.input) for step in steps)
    latest = {(step.tool, step.input): step for step in steps}
    return [(latest[call], count) for call, count in counts.items()]


def _request_headline(request: Request) -> str:
    if request.preview:
        return request.preview.headline
    if request.action:
        return _action_headline(request, request.action)
    if request.title == "Approve a plan" and (about := first_sentence(request.review or "")):
        return f"Approve the plan “{one_line(about, 80).removesuffix('.')}”?"
    prompt = request.questions[0].prompt
    if prompt and request.title == f"{len(request.questions)} questions":
        return f"{one_line(prompt, 120)} (and {len(request.questions) - 1} more)"
    return request.title


def _action_headline(request: Request, action: Action) -> str:
    if request.risk and request.risk.level == "high" and request.risk.reason:
        return capitalised(request.risk.reason)
    if verb := _FILE_VERBS.get(request.title):
        path = relative_path(action.text, request.project or action.folder)
        return f"{verb} {clip_middle(path, _MAX_PATH_CHARS)}?"
    if request.title == _COMMAND_TITLE:
        where = " outside the sandbox" * request.leaves_sandbox
        return f"Run “{one_line(action.text, _MAX_COMMAND_CHARS)}”{where}?"
    return request.title


def _notice_headline(notice: Notice) -> str:
    if notice.kind is Kind.STUCK and notice.steps:
        step, count = max(repeats(notice.steps), key=lambda each: each[1])
        call = " ".join(in_words(step.tool, gist_of(step.input), None))
        return f"Keeps repeating “{one_line(call, _MAX_COMMAND_CHARS)}” ×{count}"
    if notice.question:
        return one_line(_EMPHASIS.sub("", notice.question))
    if notice.kind is Kind.FAILED:
        return f"Failed: {first_sentence(notice.body)}"
    ending = _sentences(notice.body[-_MAX_READ_CHARS:])[-1:]
    if ending and ending[0].endswith("?"):
        return ending[0]
    return first_sentence(notice.body) or notice.kind.label


def _sentences(markdown: str) -> list[str]:
    plain = _EMPHASIS.sub("", _LINE_MARKUP.sub("", markdown))
    return list(filter(None, map(one_line, _SENTENCE_END.split(plain))))
