"""The verdict on one action."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Action


class Level(IntEnum):
    LOW = 0
    MEDIUM = 1
    HIGH = 2


class Finding(NamedTuple):
    level: Level
    reason: str
    """Plain words that complete "High risk: ..."."""
    harm: Harm = Harm.OTHER
    target: str = ""
    """What the harm is done to, where the call says: a path, a branch, a number, a recipient."""
    action: Action | None = None
    """The part of the call that it is about."""


def low(reason: str) -> Finding:
    return Finding(Level.LOW, reason)


def medium(reason: str, harm: Harm = Harm.OTHER, target: str = "") -> Finding:
    return Finding(Level.MEDIUM, reason, harm, target)


def high(reason: str, harm: Harm = Harm.OTHER, target: str = "") -> Finding:
    return Finding(Level.HIGH, reason, harm, target)


READS = low("only reads")
REHEARSES = low("is a dry run")


def worst(findings: Iterable[Finding]) -> Finding:
    """The first of the gravest findings. One that no order lets pass outranks one that does."""
    gravest = READS
    for finding in findings:
        if finding.level is Level.HIGH and not finding.harm.can_be_ordered:
            return finding
        if finding.level > gravest.level or gravest is READS:
            gravest = finding
    return gravest
