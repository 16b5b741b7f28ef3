"""A loss in a few words, for a reason and for a headline."""

import re
from collections.abc import Sequence

from sayso.core.text import capitalised, clip_middle, one_line, plural
from sayso.look.stakes import NOT_IN_GIT, UNCOMMITTED, CommitLoss, FileLoss, Stake
from sayso.look.survey import Survey

_MAX_NAME_CHARS = 60
_DOES = {"empty": "empties", "push": "pushes"}


def reason(survey: Survey, stake: Stake) -> str:
    """Such as "deletes 3 files that are not in git"."""
    return f"{_DOES.get(stake.verb, f'{stake.verb}s')} {_what(survey, stake)}"


def question(survey: Survey, stakes: Sequence[Stake]) -> str:
    """Such as "Delete 3 files that are not in git?"."""
    verbs = {stake.verb for stake in stakes}
    joined = Stake(
        stakes[0].verb if len(verbs) == 1 else "discard",
        list({loss.path: loss for stake in stakes for loss in stake.files}.values()),
        [loss for stake in stakes for loss in stake.commits],
        is_complete=all(stake.is_complete for stake in stakes),
    )
    return f"{capitalised(joined.verb)} {_what(survey, joined)}?"


def push_question(loss: CommitLoss) -> str:
    change = loss.change
    if change.lost_count:
        return f"Erase {plural(change.lost_count, 'commit')} from {change.name}?"
    return f"Push {plural(change.gained_count, 'commit')} to {change.name}?"


def as_question(text_reason: str) -> str:
    """ "overwrites history" as "Overwrite history?"."""
    verb, _, rest = one_line(text_reason).partition(" ")
    if verb == "it":
        return f"Run a call that {rest}?"
    if not verb.endswith("s") or verb in ("is", "has", "its"):
        return f"Run a call that {verb} {rest}?"
    plain = re.sub(
        r"(?:(?<=sh)|(?<=ch)|(?<=ss)|(?<=x)|(?<=o))es$|s$", "", re.sub("(?<=..)ies$", "y", verb)
    )
    rest = re.sub(r"^\((.*)\)$", r"with \1", rest)
    return f"{capitalised(plain)} {rest}".strip() + "?"


def _what(survey: Survey, stake: Stake) -> str:
    files = [loss for loss in stake.files if loss.is_listed]
    if not stake.is_complete:
        return (
            f"over {plural(len(files), 'file')} with no other copy"
            if files
            else "more than Sayso could count"
        )
    parts = [_files(survey, files, stake.verb)] if files else []
    stashes = [loss for loss in stake.commits if loss.to_keep and loss.to_keep.kind == "stash"]
    if stashes:
        parts.append("stashed work" if len(stashes) == 1 else f"{len(stashes)} stashes")
    if count := sum(loss.change.lost_count for loss in stake.commits) - len(stashes):
        parts.append(f"{plural(count, 'commit')} that no other branch has")
    return " and ".join(parts)


def _files(survey: Survey, files: Sequence[FileLoss], verb: str) -> str:
    notes = {loss.note for loss in files}
    name = clip_middle(one_line(survey.shown(files[0].path), 1_000), _MAX_NAME_CHARS)
    what = name if len(files) == 1 else plural(len(files), "file")
    if notes == {UNCOMMITTED}:
        return (
            f"uncommitted changes to {what}"
            if verb == "discard"
            else f"{what} with uncommitted changes"
        )
    if notes == {NOT_IN_GIT}:
        return f"{what}, which is not in git" if len(files) == 1 else f"{what} that are not in git"
    return f"{what} ({files[0].note})" if len(files) == 1 else f"{what} that have no other copy"
