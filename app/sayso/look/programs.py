"""The part of a program in Python, JavaScript or the like that running it would reach.

Blocks are told by their indentation, which serves every language that is formatted as usual.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from sayso.decider.risk.vocabulary import terms

MAX_SMALL_LINES = 150
_MAX_MODULES = 5
_MAX_LINE_CHARS = 1_000

_DEFINITION = re.compile(
    r"\s*+(?:(?:export|default|async|static|public|private)\s++)*+"
    r"(?:(?:def|class|function\*?|sub)\s++(?:self\.)?(\w++)"
    r"|(?:const|let|var)\s++(\w++)[^=\n]{0,80}=\s*+(?:async\s*+)?(?:function\b|\([^\n]*=>|\w++\s*+=>)"
    r"|(?!(?:if|for|while|switch|catch|with|function)\b)(\w++)\([^()\n]*+\)\s*+\{\s*+$)"
)
_HANDLER = re.compile(
    r"""\s*+\w++(?:\.\w++)*\.(?:get|post|put|patch|delete|on|command|action)\(["'`][^\n]*(?:=>|function)"""
)
_BRANCH = re.compile(r"\s*+(?:\}\s*+)?(?:else\s++)?(?:if|elif|elsif|case|when)\b(.*)")
_CHOICE = re.compile(
    r"""(?:[^!=]===?|^)\s*+["']([\w-]++)["']|["'](-[\w-]++)["'] in |\bargs\.(\w++):"""
)
_CHOSEN_BY_NAME = re.compile(r"""set_defaults\(|["'][\w-]++["']\s*+:""")
_ENTRY = re.compile(r"__name__|require\.main|import\.meta|__FILE__")
_USE = re.compile(r"\b(\w++)\s*+\(|[(,=:]\s*+(\w++)\s*+(?=[,)}\n])|^\s*+(\w++)$", re.MULTILINE)
_IMPORT = re.compile(
    r"""^[ \t]*+(?:from ([\w.]++) import|import ([\w., ]++)$)"""
    r"""|(?:require\(|from )["'](?:node:)?([^"']++)["']""",
    re.MULTILINE,
)
_STAYS_HERE = terms("""__future__ argparse collections csv dataclasses datetime fs fs/promises glob
    hashlib itertools json logging math os path pathlib random re shutil sys tarfile time typing
    zipfile""")


def reached(source: str, arguments: Sequence[str], importer: str | None = None) -> str:
    """The same text, with the lines blank that these arguments would not run.

    A function counts if what runs names it. In a large program, so little is known of which way
    a branch goes that only one which an argument chooses counts. For a module, `importer` is the
    code that uses it.
    """
    lines = source.split("\n")
    is_large = len(lines) > MAX_SMALL_LINES
    given = {word.lstrip("-").partition("=")[0].replace("-", "_") for word in arguments} - {""}
    kept = [""] * len(lines)
    definitions: dict[str, list[range]] = {}
    used = {"__init__", "constructor", *given, *re.findall(r"\b(\w++)\(", importer or "")}
    pending = [range(len(lines))]
    while pending:
        block = pending.pop()
        index = block.start
        while index < block.stop:
            line, end = lines[index][:_MAX_LINE_CHARS], index + 1
            if defined := _DEFINITION.match(line):
                end = _end_of_block(lines, index, block.stop)
                name = defined[defined.lastindex or 1]
                definitions.setdefault(name, []).append(range(index + 1, end))
                if index and re.match(r"\s*@click\.command", lines[index - 1]):
                    used.add(name)
            elif (
                _HANDLER.match(line)
                or _is_passed_over(line, given, is_large)
                or (importer is not None and _BRANCH.match(line) and _ENTRY.search(line))
            ):
                end = _end_of_block(lines, index, block.stop)
            else:
                kept[index] = lines[index]
                uses = _USE.findall(f"{line}\n")
                used.update(call for call, _, _ in uses)
                # A function that is only handed over may be one of several that an argument picks.
                if not is_large and not _CHOSEN_BY_NAME.search(line):
                    used.update(handed or alone for _, handed, alone in uses)
            index = end
        chosen = (name for name in definitions if name.partition("_")[2] in given)  # `cmd_purge`
        for name in {*used.intersection(definitions), *chosen}:
            for body in definitions.pop(name):
                kept[body.start - 1] = lines[body.start - 1]
                pending.append(body)
    return "\n".join(kept)


def own_modules(script: Path, source: str) -> list[Path]:
    """The files beside a small script that it imports."""
    if source.count("\n") >= MAX_SMALL_LINES:
        return []
    names = (
        name if "/" in name else name.replace(".", "/").lstrip("/") for name in _imports(source)
    )
    files = (script.parent / f"{name}{end}" for name in names for end in ("", script.suffix))
    return [file for file in files if file.suffix and os.path.isfile(file)][:_MAX_MODULES]


def is_self_contained(source: str) -> bool:
    """Whether it is small, and imports nothing that could act beyond the files that it names."""
    is_small = source.count("\n") < MAX_SMALL_LINES
    return is_small and "fetch(" not in source and _STAYS_HERE.issuperset(_imports(source))


def _imports(source: str) -> list[str]:
    found = ("".join(groups) for groups in _IMPORT.findall(source))
    return [name for each in found for name in re.split(r"[, ]+", each)]


def _is_passed_over(line: str, given: set[str], is_large: bool) -> bool:
    branch = _BRANCH.match(line)
    if branch is None or _ENTRY.search(line):
        return False
    choices = {"".join(each).lstrip("-").replace("-", "_") for each in _CHOICE.findall(branch[1])}
    if not given.isdisjoint(choices):
        return False
    is_by_argument = re.search(r"\barg[sv]\b|\b(?:command|cmd|action|mode)\b", line)
    return is_large or bool(choices and is_by_argument and not re.search(r"\bnot\b|!", line))


def _end_of_block(lines: Sequence[str], start: int, limit: int) -> int:
    depth = _indent(lines[start])
    for index in range(start + 1, limit):
        text = lines[index].strip()
        continues_head = text.startswith(")") and text.endswith((":", "{"))
        if text and _indent(lines[index]) <= depth and not continues_head:
            return index
    return limit


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
