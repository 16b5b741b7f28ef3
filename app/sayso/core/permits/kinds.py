"""Kinds of action that one rule can allow, such as "pushes to main".

A kind is a permission key that begins with `kind:`, so its rules are kept like any other.
"""

from sayso.core.harms import Harm

KIND = "kind:"
EDITS = "kind:edit"
"""Every edit to a file inside the project."""

# What each kind is called, with a target and without one.
_NAMES = {
    Harm.PUSH: ("pushes to {}", None),
    Harm.MERGE: (None, "merging pull requests"),
    Harm.RELEASE: (None, "making releases"),
    Harm.PUBLISH: ("publishing with {}", None),
    Harm.DEPLOY: ("deploying with {}", None),
    Harm.SEND: ("sending with {}", None),
    Harm.DELETE_FILES: ("deleting {}", None),
    Harm.DISCARD_WORK: (None, "discarding uncommitted work"),
}


def kind_of(harm: Harm, target: str = "") -> str | None:
    """The key that stands for a finding's kind; None if no rule may allow it."""
    targeted, general = _NAMES.get(harm, (None, None))
    if general:
        return f"{KIND}{harm}"
    return f"{KIND}{harm} {target}" if targeted and target.strip() else None
