"""Kinds of action that one rule can allow, such as "pushes to main".

A kind is a permission key that begins with `kind:`, so its rules are kept like any other.
"""

from sayso.core.errors import InvalidInput
from sayso.core.harms import Harm

KIND = "kind:"
EDITS = "kind:edit"
"""Every edit to a file inside the project."""

MAX_TARGET_CHARS = 200

# A name with a gap covers one target. The others cover the whole project.
_NAMES = {
    "edit": "all edits",
    Harm.PUSH: "pushes to {}",
    Harm.MERGE: "merging pull requests",
    Harm.RELEASE: "making releases",
    Harm.PUBLISH: "publishing with {}",
    Harm.DEPLOY: "deploying with {}",
    Harm.SEND: "sending with {}",
    Harm.DELETE_FILES: "deleting {}",
    Harm.DISCARD_WORK: "discarding uncommitted work",
}


def kind_of(harm: Harm, target: str = "") -> str | None:
    """The key of a finding's kind, or None if no rule may allow it."""
    if not harm.can_be_ordered:
        return None
    if "{}" not in _NAMES[harm]:
        is_elsewhere = " in " in target  # As in `41 in acme/other`.
        return None if is_elsewhere else f"{KIND}{harm}"
    is_known = target.strip() and target.isprintable() and not {"$", "`"}.intersection(target)
    return f"{KIND}{harm} {target}" if is_known and len(target) <= MAX_TARGET_CHARS else None


def name_of(kind: str) -> str:
    """`kind:push main` as "pushes to main". Raises InvalidInput if there is no such kind."""
    word, _, target = kind.removeprefix(KIND).partition(" ")
    if word not in _NAMES:
        if word in list(Harm):
            raise InvalidInput(f"{word} is always asked: no rule can allow it")
        raise InvalidInput(f"there is no such kind; the kinds are {', '.join(_NAMES)}")
    if "{}" in _NAMES[word] and not target.strip():
        raise InvalidInput(f"name what it is aimed at, as in `{KIND}push main`")
    if "{}" not in _NAMES[word] and target:
        raise InvalidInput(f"`{KIND}{word}` takes nothing after it")
    return _NAMES[word].format(target)
