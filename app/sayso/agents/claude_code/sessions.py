"""The file in which Claude Code says whether it is busy. Nothing else tells of an Esc."""

import json
from contextlib import suppress
from datetime import UTC, datetime

from sayso.agents.claude_code.installer import settings_files


def idle_since(pid: int, run: str) -> datetime | None:
    # The file is not documented, so any surprise in it means only that nothing is known.
    with suppress(OSError, ValueError, LookupError, TypeError, OverflowError):
        session = json.loads((settings_files()[0].parent / "sessions" / f"{pid}.json").read_bytes())
        if (session["sessionId"], session["status"]) == (run, "idle"):
            return datetime.fromtimestamp(session["statusUpdatedAt"] / 1_000, UTC)
    return None
