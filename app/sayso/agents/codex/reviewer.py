"""Finding out who answers Codex's permission prompts: the person, or its own auto-review.

WORKAROUND: no hook payload says so (https://github.com/openai/codex/issues/23465), but the
conversation's rollout file does, at the start of each turn and whenever the setting changes.
"""

import os
import re

_SETTING = re.compile(rb'"approvals_reviewer": ?"(\w+)"')
_TAIL_BYTES = (2**18, 2**22, 2**25)  # Tried in turn, since a turn's start is seldom far back.


def is_auto_review(rollout: str) -> bool:
    """False if the file cannot be read, so that the person is asked."""
    if not os.path.isfile(rollout):
        return False
    try:
        with open(rollout, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            for length in _TAIL_BYTES:
                file.seek(max(0, size - length))
                if reviewers := _SETTING.findall(file.read(length)):
                    return bool(reviewers[-1] != b"user")
    except OSError:
        pass
    return False
