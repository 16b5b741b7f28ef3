"""The JavaScript file that stands in for hooks, in the agents that have none."""

import json
from importlib.resources import files
from pathlib import Path

from sayso.agents.installing import FileChange, left_alone, read_if_present

_SIGNATURE = b"// Written by `sayso connect"


def installation(path: Path, source: str, hook_words: list[str]) -> list[FileChange]:
    """Write the plugin at `source`, with the hook's command and the code that runs it."""
    before = read_if_present(path)
    if before and not is_ours(path):
        raise left_alone(path, "Sayso did not write it")
    hook = f"const HOOK = {json.dumps(hook_words)}\n".encode()
    heading = (
        f" {hook_words[1]}`, which replaces any change to it.\n"
        "// It hands the agent's events to `sayso-hook`, and carries out the replies.\n"
    )
    code = (files("sayso.agents").joinpath(name).read_bytes() for name in ("run_hook.js", source))
    after = b"\n".join([_SIGNATURE + heading.encode(), hook, *code])
    if before == after:
        return []
    # One from an earlier release still guards, as long as it names this hook.
    is_optional = hook in (before or b"")
    return [FileChange(path, before, after, is_program=True, is_optional=is_optional)]


def removal(path: Path) -> list[FileChange]:
    return [FileChange(path, read_if_present(path), None, is_program=True)] if is_ours(path) else []


def is_ours(path: Path) -> bool:
    return (read_if_present(path) or b"").startswith(_SIGNATURE)
