"""What the person is shown of a look. No secret's content gets into it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sayso.core.credentials import MASK, mask_text
from sayso.core.previews import LostFile, Preview, Script
from sayso.core.text import clip, one_line, storable
from sayso.decider import risk
from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Code, FileUse, Invocation, ScriptLine
from sayso.decider.risk.paths import is_confidential
from sayso.look import wording
from sayso.look.calls import Look, place_of
from sayso.look.repository import Repository
from sayso.look.stakes import UNCOMMITTED, FileLoss, Step, Worth
from sayso.look.survey import Survey
from sayso.system.git import GitFailed

MAX_LISTED_FILES = 100
MAX_LISTED_BRANCHES = 20
MAX_SHOWN_SCRIPTS = 4
MAX_SCRIPT_LINES = 60
MAX_DIFF_FILES = 30
MAX_DIFFED_BYTES = 500_000
MAX_DIFF_CHARS = 40_000
_MAX_LINE_CHARS = 500

_SECRET_SETTING = re.compile(
    r"""(?i)((?:[a-z][_.-](?:key|pass|pw|auth|dsn|salt)|secret\w{0,20}|credentials?|webhook\w{0,9})"""
    r"""["']?[ \t]{0,9}[=:][ \t]{0,9})(?!["']?\$)(?:"[^"\n]*+"|'[^'\n]*+'|[^\s;&|]++)"""
)
# A diff may show the middle of a key, with no line that says what it is.
_KEY_BODY = re.compile(r"^([-+ ]?[ \t]*+)[A-Za-z0-9+/]{60,}={0,2}$", re.MULTILINE)


def preview_of(look: Look, grave: Sequence[Step], reason: str | None = None) -> Preview | None:
    """None if the call is not held, and the look found nothing to show.

    `grave` are the steps that hold it, and `reason` is any ground for that which outranks them.
    """
    survey, stakes = look.survey, look.stakes
    by_path = {loss.path: loss for stake in stakes for loss in stake.files if loss.is_listed}
    files = sorted(by_path.values(), key=lambda loss: (-loss.worth, loss.path))
    branches = [loss.change for stake in stakes for loss in stake.commits]
    scripts = _scripts(grave, look.steps)
    headline = wording.as_question(reason) if reason else _headline(look, grave)
    if not headline and not scripts:
        return None
    headline = headline or f"Run {scripts[0].name}?"
    listed, diff = [], ""
    if survey:
        listed = [
            LostFile(path=storable(survey.shown(loss.path)), size=loss.size, note=loss.note)
            for loss in files[:MAX_LISTED_FILES]
        ]
        diff = _diff(survey, files) + "".join(stake.diff for stake in stakes)
    return Preview(
        headline=one_line(mask_text(headline), 200),
        files=tuple(listed),
        file_count=len(files),
        total_size=sum(loss.size for loss in files),
        diff=_without_secrets(clip(diff, MAX_DIFF_CHARS)) or None,
        branches=tuple(branches[:MAX_LISTED_BRANCHES]),
        scripts=tuple(scripts),
        is_complete=all(stake.is_complete for stake in stakes),
    )


def shows_more(now: Preview | None, shown: Preview | None) -> bool:
    """Whether a yes to what was `shown` falls short of what the call would do `now`."""
    if now is None:
        return False
    shown = shown or Preview(headline=now.headline)
    if shown.copy_status == "will-keep" and now.copy_status == "cannot-keep":
        return True
    if not set(now.scripts) <= set(shown.scripts):
        return True
    for name in ("lost", "gained"):
        old = {(each.name, commit.id) for each in shown.branches for commit in getattr(each, name)}
        if any((each.name, c.id) not in old for each in now.branches for c in getattr(each, name)):
            return True
    if not shown.is_complete:  # The person said yes to more than could be counted.
        return False
    sizes = {file.path: file.size for file in shown.files}
    is_all_listed = shown.file_count == len(shown.files)
    return (
        not now.is_complete
        or now.file_count > shown.file_count
        or now.total_size > shown.total_size
        or (is_all_listed and any(file.size > sizes.get(file.path, -1) for file in now.files))
        or not _changed_lines(now.diff) <= _changed_lines(shown.diff)
    )


def _changed_lines(diff: str | None) -> set[str]:
    return {line for line in (diff or "").split("\n") if line[:1] in ("+", "-")}


def _headline(look: Look, grave: Sequence[Step]) -> str | None:
    worst = risk.worst(step.finding for step in grave) if grave else None
    step = next((each for each in grave if each.finding is worst), None)
    stake = step and step.stake
    if stake and stake.verb == "push" and stake.commits and worst:
        erases = max(stake.commits, key=lambda loss: loss.change.lost_count)
        if erases.change.lost_count or worst.harm.value == "push":
            return wording.push_question(erases)
    losing = [each for each in look.stakes if each.verb != "push" and each.worth > Worth.SLIGHT]
    is_about_loss = step is None or (step.is_from_disk and any(each is stake for each in losing))
    if look.survey and losing and is_about_loss:
        return wording.question(look.survey, losing)
    if worst:
        return wording.as_question(worst.reason)
    pushes = (loss for each in look.stakes if each.verb == "push" for loss in each.commits)
    return next(map(wording.push_question, pushes), None)


def _diff(survey: Survey, files: Sequence[FileLoss]) -> str:
    names: dict[Repository, list[str]] = {}
    changed = (loss for loss in files if loss.note == UNCOMMITTED and loss.size <= MAX_DIFFED_BYTES)
    for loss in [loss for loss in changed if not is_confidential(loss.path.as_posix())][
        :MAX_DIFF_FILES
    ]:
        if repository := survey.repository_at(loss.path.parent):
            names.setdefault(repository, []).append(repository.name_of(loss.path))
    with suppress(GitFailed, TimeoutError):
        return "".join(repository.diff(each) for repository, each in names.items())
    return ""


def _without_secrets(text: str) -> str:
    """More is masked than in a command, since the bot did not choose to show a file's text."""
    for pattern in (_KEY_BODY, _SECRET_SETTING):
        text = pattern.sub(rf"\1{MASK}", text)
    return storable(mask_text(text))


def _scripts(grave: Sequence[Step], steps: Sequence[Step]) -> list[Script]:
    """Those with a grave line, then those that lead to them or that the call runs besides."""
    found: dict[str, Script] = {}
    for step in (*grave, *steps):
        source, is_grave = place_of(step.finding).source, any(step is each for each in grave)
        finding: Finding | None = step.finding
        while source and len(found) < MAX_SHOWN_SCRIPTS:
            is_settings = source.caller.interpreter in ("source", ".") and not is_grave
            if source.name not in found and not is_settings:
                line = source.number or (_grave_line(finding) if is_grave and finding else 0)
                found[source.name] = _excerpt(source, line, is_marked=is_grave)
            source, finding = source.caller.place.source, None
    return list(found.values())


def _excerpt(source: ScriptLine, line: int, *, is_marked: bool) -> Script:
    lines = source.text.rstrip("\n").split("\n")
    start = max(0, min(line - MAX_SCRIPT_LINES // 2, len(lines) - MAX_SCRIPT_LINES))
    # Each line by itself, so that masking cannot move the mark.
    shown = (
        clip(_without_secrets(each[:5_000]), _MAX_LINE_CHARS)
        for each in lines[start : start + MAX_SCRIPT_LINES]
    )
    return Script(
        name=one_line(source.name) or "script",
        text="\n".join(shown),
        first_line=start + 1,
        marked_line=min(line, len(lines)) if is_marked and line else None,
    )


def _grave_line(finding: Finding) -> int:
    """In code or statements that are judged as a whole: the line from which they are grave."""
    action, source = finding.action, place_of(finding).source
    assert source
    if isinstance(action, FileUse) or (isinstance(action, Invocation) and not action.stdin):
        word = (
            action.path
            if isinstance(action, FileUse)
            else " ".join([action.word, *action.args[:1]])
        )
        name = word.rstrip("/*").rpartition("/")[2]
        return next((n for n, text in enumerate(source.text.split("\n"), 1) if name in text), 0)
    if not isinstance(action, Code | Invocation):
        return 0
    lines = (action.source if isinstance(action, Code) else action.stdin or "").split("\n")

    def is_grave(count: int) -> bool:
        start = "\n".join(lines[:count])
        part = (
            replace(action, source=start)
            if isinstance(action, Code)
            else replace(action, stdin=start or " ")
        )
        return risk.judge_action(part).level is risk.Level.HIGH

    return bisect_left(range(len(lines) + 1), True, key=is_grave) % (len(lines) + 1)
