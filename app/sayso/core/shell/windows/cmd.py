"""Parse a line or a batch file of cmd, in linear time.

tree-sitter's grammar for it is not used, because it takes `set A=1 & del x` for one assignment.
"""

import re
from collections.abc import Iterator

from sayso.core.shell.commands import Command, Redirect, Script
from sayso.core.shell.windows.words import MAX_WORD_CHARS, environment_variable

_MAX_TOKENS = 30_000
_TOKEN = re.compile(
    r"""(?P<comment>(?:^|(?<=[&(]))[ \t]*+@?(?:rem\b|:)[^\n]*+)
    | (?P<separator>&&|\|\||[&|\n()])
    | \d?(?P<joins>>&\d) | \d?(?P<redirect>>>|[<>])
    | (?P<word>(?:[^\s&|()<>"^]++ | \^. | "[^"\n]*+"?)++)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_QUOTED_OR_ESCAPED = re.compile(r'"([^"]*+)"?|\^(.)')
_VARIABLE = re.compile(r"%(\w{2,100})%|!(\w{1,100})!|%%?(?:~[a-z]{0,9})?([a-zA-Z])\b%?")
_SWITCHES = re.compile(r"(?:/[a-zA-Z](?::-?\w+)?)+")
_BUILT_IN = re.compile(r"(?i)(del|erase|rd|rmdir|cd|copy|move|dir)(/.*)")
_SYNONYMS = {"rmdir": "rd", "chdir": "cd", "rename": "ren"}
_COMPARISONS = ("==", "equ", "neq", "lss", "leq", "gtr", "geq")


def parse_cmd(source: str) -> Script:
    """Never raises. Every branch of an `if` is taken, and a loop's variable has all its values."""
    tokens = list(zip(range(_MAX_TOKENS + 1), _TOKEN.finditer(_unwrapped(source)), strict=False))
    commands: list[Command] = []
    variables: dict[str, list[str]] = {}
    loop: str | None = None  # The variable of a `for` whose values come next.
    for command in _split(iter(token for _, token in tokens)):
        command.words = [each for word in command.words for each in _values(word, variables)]
        words = _past_keywords(command.words)
        name = words[0].lower() if words else ""
        if loop is not None:
            variables[loop], loop, words = words, None, []
            if "'" in "".join(command.words[:1]):  # `for /f` runs what is in single quotes.
                words = " ".join(command.words).strip("'").split()
        elif name == "for":
            loop, words = next((w[-1] for w in words if w.startswith("%")), "").lower(), []
        elif name == "set" and "=" in (setting := " ".join(words[1:])):
            variable, _, value = setting.partition("=")
            variables[variable.lower()] = [value.strip()]
            command.assignments, words = {variable.upper(): value.strip()}, []
        command.words = _canonical(words)
        command.expands = any("$" in word for word in words)
        if command.words or command.redirects or command.assignments:
            commands.append(command)
    return Script(tuple(commands), clean=True, complete=len(tokens) <= _MAX_TOKENS)


def _unwrapped(source: str) -> str:
    return source.replace("\r\n", "\n").replace("^\n", "")


def _split(tokens: Iterator[re.Match[str]]) -> Iterator[Command]:
    command, line = Command(), 1
    for token in tokens:
        line += token[0] == "\n"
        if token["word"]:
            command.line = line
            command.words.append(_unquoted(token["word"]))
        elif token["redirect"] and (target := next(tokens, None)):
            path = _unquoted(target[0])
            path = "/dev/null" if path.lower() == "nul" else _values(path, {})[0]
            command.redirects.append(Redirect(token["redirect"], path))
        elif token["separator"] and (command.words or command.redirects):
            yield command
            command = Command(upstream=command if token["separator"] == "|" else None)
    yield command


def _unquoted(word: str) -> str:
    return _QUOTED_OR_ESCAPED.sub(lambda found: found[1] or found[2] or "", word)


def _values(word: str, variables: dict[str, list[str]]) -> list[str]:
    def values_of(found: re.Match[str]) -> list[str]:
        name = found[1] or found[2] or found[3]
        unknown = found[0] if found[3] else environment_variable(name)
        return variables.get(name.lower()) or ["." if name.lower() == "cd" else unknown]

    if whole := _VARIABLE.fullmatch(word):
        return values_of(whole)[:100]
    return [_VARIABLE.sub(lambda found: values_of(found)[0], word, count=20)[:MAX_WORD_CHARS]]


def _past_keywords(words: list[str]) -> list[str]:
    """The command after `do`, `else`, `call`, `start` or the condition of an `if`."""
    index = 0
    while index < len(words):
        keyword, index = words[index].lower().lstrip("@"), index + 1
        if keyword == "if":
            while "".join(words[index : index + 1]).lower() in ("/i", "not"):
                index += 1
            first, second, *_ = (word.lower() for word in [*words[index : index + 2], "", ""])
            has_operand = first in ("exist", "defined", "errorlevel")
            index += 3 if second in _COMPARISONS else 2 if has_operand else 1
        elif keyword == "start":
            while index < len(words) and words[index][:1] in ("", "/"):
                index += 1
        elif keyword not in ("do", "else", "call"):
            return [words[index - 1].lstrip("@"), *words[index:]]
    return []


def _canonical(words: list[str]) -> list[str]:
    """`rmdir/S/Q` as `rd /s /q`, and `cd` without the switch that lets it change drive."""
    if not words:
        return words
    joined = _BUILT_IN.fullmatch(words[0])
    name, *rest = [*joined.groups(), *words[1:]] if joined else words
    if (
        not _BUILT_IN.fullmatch(f"{_SYNONYMS.get(name.lower(), name)}/")
        and name.lower() != "rename"
    ):
        return words
    name = _SYNONYMS.get(name.lower(), name.lower())
    switches = [
        word[:2].lower()
        for each in filter(_SWITCHES.fullmatch, rest)
        for word in re.findall("/.", each)
    ]
    paths = [word for word in rest if not _SWITCHES.fullmatch(word)]
    return [name, " ".join(paths) or "."] if name == "cd" else [name, *switches, *paths]
