"""Find the words with which the person ordered a finding."""

import re

from sayso.core.bots.dialogue import Dialogue
from sayso.core.harms import Harm
from sayso.decider.risk import Finding

_DOUBT = re.compile(r"[?\"`>]|n't|\b(?:not|no|never|dont|if|after|later|before|why|how)\b")


def order_for(finding: Finding, dialogue: Dialogue, branch: str | None = None) -> str | None:
    """The person's words that order this kind of action on this target, or None.

    `branch` is the one checked out, which is what "push it" means.
    """
    text = next((said.text for said in reversed(dialogue) if said.by == "person"), "").lower()
    if not finding.harm.can_be_ordered or _DOUBT.search(text):
        return None
    verb = finding.harm.value.partition("-")[0]
    name = finding.target.rpartition("/")[2].lower()
    is_named = name in text or (finding.harm is Harm.PUSH and finding.target == branch)
    return text[:200] if is_named and re.search(rf"(?:^|and |then ){verb}\b", text) else None
