"""What Codex's hook payloads leave out of a permission prompt, read from its rollout file."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

_REVIEWER = re.compile(rb'"approvals_reviewer": ?"(\w+)"')
_ESCALATION = re.compile(rb"sandbox_permissions\W{1,9}(?:require_escalated|with_additional)")
_TAIL_BYTES = (2**18, 2**22, 2**25)  # Tried in turn, since a turn's start is seldom far back.


def is_auto_review(rollout: str) -> bool:
    """Whether Codex answers its prompts itself. False if the file cannot be read.

    WORKAROUND: no hook payload says so (https://github.com/openai/codex/issues/23465), but the
    rollout does, at the start of each turn and whenever the setting changes.
    """
    reviewers = next(filter(None, map(_REVIEWER.findall, _tails(rollout))), [b"user"])
    return bool(reviewers[-1] != b"user")


def is_escalating(rollout: str) -> bool:
    """Whether a call that has no result yet asked to run outside the sandbox."""
    pending = next(_tails(rollout), b"").rpartition(b'_call_output"')[2]
    calls = (line for line in pending.splitlines() if b'_call"' in line)
    return any(map(_ESCALATION.search, calls))


def _tails(rollout: str) -> Iterator[bytes]:
    if not os.path.isfile(rollout):
        return
    with suppress(OSError), open(rollout, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        for length in _TAIL_BYTES:
            file.seek(max(0, size - length))
            yield file.read(length)
