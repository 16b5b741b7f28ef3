"""Matching shell commands by their first words.

An allow is strict: it covers only what can be read in full. A deny is generous: it also looks
behind wrappers and into whatever can be made out.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sayso.core import shell
from sayso.core.errors import InvalidInput
from sayso.core.permits.bounds import NO_PROJECT, Bounds, excess

# Each runs whatever comes after it, so a prefix that ends in one would allow anything.
_RUNNER = re.compile(
    r"(ba|da|z|k|c|tc|fi|pw)?sh|powershell|cmd|python[\d.]*|py|node|deno|bun|perl|ruby|php|lua"
    r"|[gm]?awk|osascript|eval|exec|source|\.|command|builtin|env|sudo|doas|su|ssh|xargs|parallel"
    r"|time|timeout|nice|nohup|setsid|stdbuf|watch|busybox|npx|bunx|pnpx|uvx|dlx|run|x"
)
# After a runner these say how or where it runs something, and not what.
_TAKES_A_VALUE = re.compile(
    r"(sudo|doas|env) (-[ugC]|--user)|ssh -[iloFJ]|python[\d.]* -[WX]|\w*sh -o|xargs -I|node -r"
    r"|timeout -s|(run|exec|uvx|npx) (-[enpuvw]|--(with|from|python|project|package|name|env))"
)
_TAKES_A_PLACE = ("ssh", "su")
_RUNS_WHAT_IT_FINDS = ("-exec", "-execdir", "-ok", "-okdir")
# What these do is said by a subcommand, which may come after options, or by several.
_HAS_SUBCOMMANDS = re.compile(
    r"git|docker|podman|kubectl|helm|p?npm|yarn|uv|pip3?|cargo|go|make|terraform|systemctl"
)
_HAS_GROUPS = re.compile(
    r"(aws|az|gcloud|gh|glab) .*|(docker|podman) (compose|volume|image|system)"
)
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
_FILLER = re.compile(r"-.*|[\d.]+[smhd]?|\w+=.*", re.DOTALL)
_NOT_LITERAL = re.compile(r"[$*?\[{~]")
# Some agents call PowerShell "Bash". There a backslash ends a folder's name, and escapes nothing.
_ESCAPED_SEPARATOR = re.compile(r"^(?:[^'\"\\]|\\[^;&|]|'[^']*+'|\"(?:[^\"\\]|\\.)*+\")*+\\[;&|]")
_MAX_DEPTH = 4
_MAX_SUGGESTED_WORDS = 200

Words = tuple[str, ...]


@dataclass(frozen=True)
class Pattern:
    """The words of one simple command: all of them, or only its first."""

    words: Words
    is_prefix: bool

    def fits(self, words: Sequence[str]) -> bool:
        return tuple(words[: len(self.words)] if self.is_prefix else words) == self.words

    def covers(self, words: Sequence[str], bounds: Bounds) -> bool:
        """Whether it fits, and the words after it do no more than it says."""
        return self.fits(words) and excess(words, len(self.words), bounds) is None

    def occurs_in(self, words: Sequence[str]) -> bool:
        """Like `fits`, wherever its program is installed, and past options such as `git -C x`."""
        own = Pattern((_program(self.words[0]), *self.words[1:]), self.is_prefix)
        program = _program(words[0])
        return program == own.words[0] and any(
            own.fits((program, *words[start:])) for start in range(1, _past_options(words) + 1)
        )


def pattern_of(text: str, *, is_prefix: bool) -> Pattern | None:
    """None unless `text` is one simple command of literal words."""
    match plain_parts(text):
        case [words] if not any(map(_NOT_LITERAL.search, words)):
            return Pattern(words, is_prefix)
    return None


def plain_parts(command: str) -> list[Words] | None:
    """The words of each part; None if it does anything that they do not show."""
    script = shell.parse(command)
    if _ESCAPED_SEPARATOR.search(command):
        return None
    if not (script.plain and script.commands and all(map(_is_all_words, script.commands))):
        return None
    return [tuple(part.words) for part in script.commands]


def all_parts(command: str, depth: int = _MAX_DEPTH) -> Iterator[Sequence[str]]:
    """Whatever it may run, behind `sudo` and inside `sh -c` too."""
    for part in shell.parse(command).commands:
        if not part.words:
            continue
        yield part.words
        for start in _runs_from(part.words)[:12]:
            yield part.words[start:]
        if not any(_RUNNER.fullmatch(_program(word)) for word in part.words[:2]):
            continue
        for start in range(1, min(len(part.words), 12)):
            yield part.words[start:]
        for inner in (*part.words[1:12], part.stdin or "") if depth else ():
            if " " in inner:
                yield from all_parts(inner, depth - 1)


def read_prefixes(text: str) -> list[Pattern]:
    """The prefixes that a person typed, with `;` between several."""
    parts = plain_parts(text)
    if parts is None or any(_NOT_LITERAL.search(word) for words in parts for word in words):
        raise InvalidInput("a prefix is plain words, such as `npm test`, with no wildcards")
    return [Pattern(words, is_prefix=True) for words in dict.fromkeys(parts)]


def is_narrow(words: Sequence[str]) -> bool:
    """Whether they name what is run, and not only a way to run anything."""
    runner, needs_place, names_it = "", False, False
    for before, word in zip(("", *words), words, strict=False):
        if _FILLER.fullmatch(word) or _TAKES_A_VALUE.fullmatch(f"{runner} {before}"):
            continue
        if needs_place:
            needs_place = False
            continue
        names_it = not _RUNNER.fullmatch(_program(word))
        runner = "" if names_it else _program(word)
        needs_place = runner in _TAKES_A_PLACE
    return names_it


def suggest(command: str, bounds: Bounds = NO_PROJECT) -> str | None:
    """Narrow prefixes that together cover `command`, if there are any."""
    prefixes = [_covering_start(words, bounds) for words in plain_parts(command) or ()]
    if not prefixes or not all(prefixes):
        return None
    return "; ".join(dict.fromkeys(shlex.join(words) for words in prefixes))


def _covering_start(words: Words, bounds: Bounds) -> Words:
    start = _narrow_start(words) if len(words) <= _MAX_SUGGESTED_WORDS else ()
    while start and excess(words, len(start), bounds) is not None:
        start = words[: len(start) + 1]
    return () if any(map(_NOT_LITERAL.search, start)) else start


def _narrow_start(words: Words) -> Words:
    length = 1 + any(_SUBCOMMAND.fullmatch(word) for word in words[1:2])
    if length == 1 and any(word.startswith("-") for word in words[1:2]):
        length = 2  # `rm -r` says more than the bare program.
    program = _program(words[0])
    if _HAS_GROUPS.fullmatch(" ".join((program, *words[1:2]))):
        length = _past_options(words) + 1
        while length < len(words) and _SUBCOMMAND.fullmatch(words[length]):
            length += 1
    elif _HAS_SUBCOMMANDS.fullmatch(program):
        length = max(length, _past_options(words) + 1)
    while length < len(words) and not is_narrow(words[:length]):
        length += 1
    start = words[:length]
    return start if is_narrow(start) else ()


def _past_options(words: Sequence[str]) -> int:
    """The place of the first word after the program that cannot be an option or its value."""
    place = 1
    while place < min(len(words), 24) and (
        words[place].startswith("-")
        or (words[place - 1][:1] == "-" and "=" not in words[place - 1])
    ):
        place += 1
    return place


def _runs_from(words: Sequence[str]) -> list[int]:
    """Where the commands of a `find -exec` begin."""
    if _program(words[0]) != "find":
        return []
    return [place for place in range(2, len(words)) if words[place - 1] in _RUNS_WHAT_IT_FINDS]


def _is_all_words(part: shell.Command) -> bool:
    if not part.words or _runs_from(part.words):
        return False
    return all(map(_is_harmless, part.redirects))


def _is_harmless(redirect: shell.Redirect) -> bool:
    joins_streams = redirect.operator == ">&" and redirect.target in ("1", "2")
    return joins_streams or redirect.target == "/dev/null"


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
