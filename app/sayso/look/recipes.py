"""The commands that a package's script, a make target or a just recipe stands for."""

import json
import re
import shlex
import time
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sayso.look.reading import text_of

_MAX_CPU_SECONDS = 0.3
_MAX_INCLUDES = 20
_MAX_EXPANSIONS = 8
_MAX_LINE_CHARS = 20_000

_MAKE_ASSIGNMENT = re.compile(r"(?:export |override )?\s*+([\w.-]++)\s*+([:?+]{0,2})=\s*+(.*)")
_MAKE_RULE = re.compile(r"([^:=#]++)::?(?!=)([^;#]*+)(?:;(.*))?")
_MAKE_INCLUDE = re.compile(r"[-s]?include\s++(.+)")
_MAKE_REFERENCE = re.compile(r"\$[({]([\w.-]++)[)}]|\$([@<^*])|\$\((wildcard|shell) ([^()]*+)\)")
_JUST_ASSIGNMENT = re.compile(r"(?:export )?(alias )?([\w-]++)\s*+:=\s*+(.*)")
_JUST_RECIPE = re.compile(r"""@?([\w-]++)((?:[^:'"]|'[^']*+'|"[^"]*+")*+):(?!=)([^#]*+)""")
_JUST_PARAMETER = re.compile(r"""([+*]?)\$?([\w-]++)(?:=('[^']*+'|"[^"]*+"|\S++))?""")
_JUST_REFERENCE = re.compile(r"\{\{\s*+([\w-]++)(\(\))?\s*+\}\}")


class Recipe(NamedTuple):
    """Commands that run in one shell, and where they are written."""

    commands: str
    file: Path
    text: str
    line: int
    entry: str = ""
    """Its name, if `text` is one entry of the file."""


def package_scripts(file: Path, names: Sequence[str], arguments: Sequence[str]) -> list[Recipe]:
    """From package.json or composer.json, with the steps that run before and after each."""
    try:
        scripts = dict(json.loads(text_of(file) or "")["scripts"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return []
    found = []
    for name in names:
        for step in (f"pre{name}", name, f"post{name}"):
            entry = scripts.get(step, [])
            parts = entry if isinstance(entry, list) else [entry]
            if text := "\n".join(part for part in parts if isinstance(part, str)):
                commands = f"{text} {shlex.join(arguments)}" if step == name else text
                found.append(Recipe(commands, file, text, 1, step))
    return found


@dataclass
class _Rule:
    needs: list[str] = field(default_factory=list)
    lines: list[Recipe] = field(default_factory=list)
    parameters: str = ""


def make_recipes(file: Path, goals: Sequence[str], given: dict[str, str]) -> list[Recipe]:
    """Both sides of a conditional count, since deciding one may take running a program.

    There are none if the variables take too long to fill in.
    """
    variables = {"RM": "rm -f", "MAKE": "make", "CURDIR": "$$PWD", "CC": "cc", "CXX": "g++"}
    rules: dict[str, _Rule] = {}
    files, deadline = [file], time.thread_time() + _MAX_CPU_SECONDS
    for each in files:
        text = text_of(each) or ""
        current: list[_Rule] = []
        for number, line in _logical_lines(text):
            if time.thread_time() > deadline:
                return []
            if line.startswith("\t"):
                for rule in current:
                    rule.lines.append(Recipe(line, each, text, number))
            elif assigned := _MAKE_ASSIGNMENT.fullmatch(line := line.replace("\\\n", " ").strip()):
                name, how, value = assigned[1], assigned[2], assigned[3].partition("#")[0].strip()
                if how != "?" or name not in variables:
                    variables[name] = f"{variables.get(name, '')} {value}" if how == "+" else value
            elif included := _MAKE_INCLUDE.fullmatch(line):
                names = _make_expanded(included[1], variables).split()
                named = (file.parent / name for name in names if ".env" not in name)
                files += [*named][: max(0, _MAX_INCLUDES - len(files))]
            elif head := _MAKE_RULE.match(_make_expanded(line, ChainMap(given, variables))):
                current = [rules.setdefault(name, _Rule()) for name in head[1].split()]
                for rule in current:
                    rule.needs += head[2].split()
                    rule.lines += [Recipe(head[3], each, text, number)] if head[3] else []
    first = [name for name in rules if name[0] != "." and "%" not in name][:1]
    found = []
    for name, rule in _in_order(
        rules, goals or variables.get(".DEFAULT_GOAL", "").split() or first
    ):
        automatic = {"@": name, "^": " ".join(rule.needs), "<": "".join(rule.needs[:1])}
        known = ChainMap(automatic, given, variables)
        for recipe in rule.lines:
            if time.thread_time() > deadline:
                return []
            commands = _make_expanded(recipe.commands, known).lstrip("@-+ \t")
            found.append(recipe._replace(commands=commands))
    return found


def just_recipes(file: Path, words: Sequence[str]) -> list[Recipe]:
    text = text_of(file) or ""
    variables: dict[str, str] = {}
    rules: dict[str, _Rule] = {}
    current = _Rule()
    for number, line in _logical_lines(text):
        if line[:1] in (" ", "\t"):
            current.lines.append(Recipe(line, file, text, number))
        elif assigned := _JUST_ASSIGNMENT.match(line):
            if assigned[1]:
                rules[assigned[2]] = _Rule(needs=assigned[3].split()[:1])
            elif literal := re.fullmatch(r"""(["'])([^"']*+)\1\s*+(?:#.*)?""", assigned[3]):
                variables[assigned[2]] = literal[2]
        elif head := _JUST_RECIPE.match(line):
            needs = re.findall(r"[\w-]+", re.sub(r"""'[^']*+'|"[^"]*+\"""", "", head[3]))
            current = rules[head[1]] = _Rule(needs, parameters=head[2])
    variables |= {
        name: value for name, is_set, value in (w.partition("=") for w in words) if is_set
    }
    words = [word for word in words if "=" not in word] or list(rules)[:1]
    found = []
    for name, rule in _in_order(rules, words):
        known, values = dict(variables), words[words.index(name) + 1 :] if name in words else []
        for index, (is_many, parameter, default) in enumerate(
            _JUST_PARAMETER.findall(rule.parameters)
        ):
            value = " ".join(values[index : None if is_many else index + 1]) or default.strip("'\"")
            known[parameter] = value if value or is_many else "$unknown"
        lines = [
            each._replace(commands=_just_expanded(each.commands, known)) for each in rule.lines
        ]
        if lines and lines[0].commands.startswith("#!"):  # Then it is one script.
            lines = [lines[0]._replace(commands="\n".join(each.commands for each in lines))]
        found += lines
    return found


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield number, line[:_MAX_LINE_CHARS]
        number += line.count("\n") + 1


def _in_order(rules: Mapping[str, _Rule], goals: Sequence[str]) -> list[tuple[str, _Rule]]:
    """Each goal after what it needs, and none twice."""
    ordered, seen = [], set()
    pending = [(goal, False) for goal in reversed(goals)]
    while pending:
        name, is_ready = pending.pop()
        if is_ready:
            ordered.append((name, rules[name]))
        elif (name := _rule_for(name, rules)) and name not in seen:
            seen.add(name)
            pending += [(name, True), *((need, False) for need in reversed(rules[name].needs))]
    return ordered


def _rule_for(goal: str, rules: Mapping[str, _Rule]) -> str:
    """Its own, else a pattern such as `clean-%`. One for files, such as `%.o`, only builds."""
    patterns = (name for name in rules if len(name) > 1 and name.endswith("%"))
    return goal if goal in rules else next((n for n in patterns if goal.startswith(n[:-1])), "")


def _make_expanded(text: str, variables: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        if found[3]:
            return found[4] if found[3] == "wildcard" else f"\0({found[4]})"
        name = found[1] or found[2]
        return variables.get(name, f"$${{{name}}}").replace("$$", "\0")

    text = text.replace("$$", "\0")
    for _ in range(_MAX_EXPANSIONS):
        if "$" not in text or len(text) > _MAX_LINE_CHARS:
            break
        text = _MAKE_REFERENCE.sub(lambda found: value(found)[: _MAX_LINE_CHARS // 10], text)
    return text.replace("\0", "$")


def _just_expanded(text: str, variables: Mapping[str, str]) -> str:
    known = {**variables, "justfile_directory": "$PWD"}
    filled = _JUST_REFERENCE.sub(lambda found: known.get(found[1], "$unknown"), text)
    return filled.lstrip("@- \t")
