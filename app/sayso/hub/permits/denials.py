"""Holding the person's deny rules against everything that a call would do."""

from collections.abc import Iterable, Sequence

from sayso.core.actions import ToolCall
from sayso.core.permits import rulings
from sayso.core.permits.permissions import edit_key
from sayso.core.permits.rules import Effect, Rule
from sayso.decider.risk.actions import Action, FileUse, Invocation, Touch
from sayso.decider.risk.paths import resolve
from sayso.decider.risk.reader import Disk, read_call


def denial_of(
    rules: Sequence[Rule], call: ToolCall, keys: Iterable[str], folder: str, disk: Disk | None
) -> Rule | None:
    """The rule that denies one of the call's keys, its tool, or an action that it unfolds to.

    With a `disk`, that includes what its scripts and make targets run.
    """
    denials = [rule for rule in rules if rule.effect is Effect.DENY]
    if not denials:
        return None
    for key in (*keys, f"tool:{call.tool}"):
        if denial := rulings.denying(denials, key):
            return denial
    actions = read_call(call.tool, call.input, disk, with_wrappers=True)
    return next(filter(None, (_denying(denials, action, folder) for action in actions)), None)


def _denying(denials: Sequence[Rule], action: Action, folder: str) -> Rule | None:
    match action:
        case Invocation():
            # `xargs` stands in a placeholder for what it appends, which an exact rule lacks.
            words = [action.program, *(arg for arg in action.args if arg != "{}")]
            return rulings.denying_any(denials, [words])
        case FileUse() if action.touch is not Touch.READ and not action.place.host:
            path = resolve(action.path, action.place.folder)
            return rulings.denying(denials, edit_key(path, folder))
    return None
