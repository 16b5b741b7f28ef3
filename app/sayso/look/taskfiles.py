"""The commands that a task of a Taskfile stands for. See https://taskfile.dev."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from sayso.look.reading import text_of
from sayso.look.recipes import Recipe

NAMES = ("Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml")
MAX_TASKFILE_CHARS = 30_000  # YAML is slow to read.

_MAX_RECIPES = 500
_REFERENCE = re.compile(r"\{\{-? *+(?:\.(\w++) *+-?\}\}|[^{}]*+\}\})")


def recipes(file: Path, words: Sequence[str], arguments: Sequence[str]) -> list[Recipe]:
    """`words` name tasks and set variables. Another task that one runs is a `task` command."""
    text = text_of(file) or ""
    try:
        # This loader makes only text, lists and mappings.
        top = _mapping(yaml.load(text, yaml.BaseLoader) if len(text) <= MAX_TASKFILE_CHARS else {})
    except (yaml.YAMLError, RecursionError):
        return []
    given = dict(word.split("=", 1) for word in words if "=" in word)
    given |= {"CLI_ARGS": shlex.join(arguments), "ROOT_DIR": str(file.parent)}
    found = []
    for name in [word for word in words if "=" not in word] or ["default"]:
        body = _mapping(top.get("tasks")).get(name)
        task = body if isinstance(body, dict) else {"cmds": body}
        variables = _mapping(top.get("vars")) | given | _mapping(task.get("vars"))
        start = max(0, text.find(f" {name}:"))
        folder = f'cd "{task["dir"]}"; ' if isinstance(task.get("dir"), str) else ""
        needs = (
            need if isinstance(need, dict) else {"task": need} for need in _list(task.get("deps"))
        )
        for command in _commands([*needs, *_list(task.get("cmds") or task.get("cmd"))]):
            place = max(start, text.find(command.partition("\n")[0], start))
            line = command if command.startswith("task ") else folder + command
            found.append(
                Recipe(_filled(line, variables), file, text, text.count("\n", 0, place) + 1)
            )
    return found if len(found) <= _MAX_RECIPES else []


def _commands(steps: Sequence[object]) -> Iterator[str]:
    for step in steps:
        match step:
            case str(command) | {"cmd": str(command)} | {"defer": str(command)}:
                yield command
            case {"task": str(name)} | {"defer": {"task": str(name)}}:
                variables = _mapping(_mapping(step).get("vars")).items()
                given = (f"{key}={value}" for key, value in variables if isinstance(value, str))
                yield shlex.join(["task", name, *given])


def _filled(command: str, variables: Mapping[str, object]) -> str:
    def value(reference: re.Match[str]) -> str:
        known = variables.get(reference[1])
        return known[:500] if isinstance(known, str) else "$unknown"

    # Twice, since a variable may be made of others.
    return _REFERENCE.sub(value, _REFERENCE.sub(value, command)[:MAX_TASKFILE_CHARS])


def _mapping(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
