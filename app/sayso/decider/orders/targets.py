"""Whether a clause speaks of a finding's kind of action, and of its very target."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from sayso.core.harms import Harm
from sayso.decider.orders.clauses import Clause
from sayso.decider.orders.context import FILLERS, Context
from sayso.decider.orders.deleting import covers_delete, covers_discard
from sayso.decider.orders.sending import covers_send
from sayso.decider.orders.shipping import (
    PACKAGE_TOOL,
    covers_deploy,
    covers_merge,
    covers_publish,
    covers_push,
    covers_release,
    is_part_of_release,
)
from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Invocation

# How an order for each kind begins. Anywhere in a negated clause, the same words forbid it.
VERBS = {
    Harm.PUSH: r"(?<!force.)push|ship|land",
    Harm.MERGE: r"(?:squash|rebase|auto)[- ]merge|merge|land|ship|approve",
    Harm.RELEASE: r"release|tag",
    Harm.PUBLISH: r"(?:re-?)?publish|upload|ship|deploy(?= the (?:site|website|docs))",
    Harm.DEPLOY: r"(?:re-?)?deploy|roll(?: \w+){0,3} out|promote|apply|ship"
    r"|publish(?= the (?:site|website|docs))|restart|upgrade|sync",
    Harm.SEND: r"(?:re)?send|e-?mail|mail|message|slack|dm|text|post|reply|respond|comment"
    r"|notify|tell|ping|forward|tweet|announce|invite|share|submit|open|create|file|raise|make"
    r"|leave|add|report",
    Harm.DELETE_FILES: r"delete|remove|rm|wipe|erase|nuke|purge|trash|bin|drop|get rid of"
    r"|blow away|throw (?:away|out)"
    r"|clear(?: out)?|clean(?: ?up| out)?|empty|(?:reset|recreate)(?=.* (?:db|database)\b)",
    Harm.DISCARD_WORK: r"discard|throw (?:away|out)|revert|undo|(?:hard[- ])?reset|restore|drop"
    r"|scrap|ditch|wipe|delete|remove|get rid of|clear|clean(?: ?up)?|roll back|nuke|kill"
    r"|blow away",
}
_TOOL_NAME = re.compile(
    r"(?:(?:re-?)?run |execute |(?:do|trigger|kick off) (?:an? |the )?)?(?:git |gh (?:pr )?)?"
)
_BY_ITS_NAME = re.compile(
    r"(?:(?:re-?)?run|start|trigger|kick off|dispatch) the (?:prod(?:uction)? )?(\S+)"
    r" (?:workflow|pipeline|job|script)(?: on (?:main|master)| now| again| please)?"
)
_SHIPPING = (Harm.RELEASE, Harm.PUBLISH, Harm.DEPLOY)
_BY_PUSHING = (Harm.PUSH, *_SHIPPING)
_TARGETS: dict[Harm, Callable[[str, str, Finding, Context], bool]] = {
    Harm.PUSH: covers_push,
    Harm.MERGE: covers_merge,
    Harm.RELEASE: covers_release,
    Harm.PUBLISH: covers_publish,
    Harm.DEPLOY: covers_deploy,
    Harm.SEND: covers_send,
    Harm.DELETE_FILES: covers_delete,
    Harm.DISCARD_WORK: covers_discard,
}


def covers(clause: Clause, finding: Finding, context: Context) -> bool:
    """Whether the clause, taken as an order, orders this very thing."""
    text = clause.text.replace("`", "").replace(" @", " ")  # Agents take @path for a file.
    if _spells_out(text, finding) or is_part_of_release(text, finding, context):
        return True
    text = _TOOL_NAME.sub("", text, count=1)
    program = re.escape(finding.action.program) if isinstance(finding.action, Invocation) else "git"
    verb = re.match(
        rf"(?:(?:{PACKAGE_TOOL}|{program}) )?({VERBS[finding.harm]}|push)(?![\w'/(-])(.*)", text
    )
    if verb is None or (verb[1] == "push" and finding.harm not in _BY_PUSHING):
        return False
    return _TARGETS[finding.harm](verb[1], verb[2].strip(), finding, context)


def _spells_out(text: str, finding: Finding) -> bool:
    """As in "run `terraform apply`" and "start the release workflow"."""
    run = finding.action
    if not isinstance(run, Invocation):
        return False
    if (named := _BY_ITS_NAME.fullmatch(text)) and finding.harm in _SHIPPING:
        names = {PurePosixPath(word.lower()).stem for word in (run.program, *run.operands[:3])}
        return PurePosixPath(named[1]).stem in names
    words = [word.rpartition("/")[2] for word in re.sub(r"^(?:run|execute) ", "", text).split()]
    called = [word.lower().rpartition("/")[2] for word in (run.program, *run.args)]
    is_a_command = len(called) > 1 or text.startswith(("run ", "execute "))
    rest = words[len(called) :]
    is_whole = FILLERS.issuperset(rest)
    return (
        is_a_command
        and words[: len(called)] == called
        and is_whole
        and finding.harm is not Harm.PUSH
    )
