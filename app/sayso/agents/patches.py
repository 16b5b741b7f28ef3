"""The `apply_patch` tool, which Codex and OpenCode give to OpenAI's models."""

import re

from sayso.core.credentials import mask_text

_FILE = re.compile(
    r"^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to): (.*\S)", re.MULTILINE
)
_CONTEXT = re.compile(r"^(?:@@| (?!\s*\*\*\* )).*", re.MULTILINE)


def files_in(patch: str) -> list[str]:
    return [path for _, path in _FILE.findall(patch)]


def with_context_masked(patch: str) -> str:
    """The patch, with credentials masked on the lines that only say where a change goes."""
    return _CONTEXT.sub(lambda line: mask_text(line[0]), patch)


def as_input(patch: str) -> dict[str, str]:
    """It has a `file_path`, for rules to go by, only where that is all it touches."""
    match _FILE.findall(patch):
        case [("Add File" | "Update File", path)]:
            return {"patch": patch, "file_path": path}
    return {"patch": patch}
