"""The verdict on one action."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    LOW = 0
    MEDIUM = 1
    HIGH = 2


class Finding(NamedTuple):
    level: Level
    reason: str
    """Plain words that complete "High risk: ..."."""


def low(reason: str) -> Finding:
    return Finding(Level.LOW, reason)


def medium(reason: str) -> Finding:
    return Finding(Level.MEDIUM, reason)


def high(reason: str) -> Finding:
    return Finding(Level.HIGH, reason)


READS = low("only reads")
REHEARSES = low("is a dry run")


def worst(findings: Iterable[Finding]) -> Finding:
    """The first of the gravest findings. It stops reading at a high one."""
    gravest = READS
    for finding in findings:
        if finding.level is Level.HIGH:
            return finding
        if finding.level > gravest.level or gravest is READS:
            gravest = finding
    return gravest
