"""Split a command line without a grammar, in linear time.

This reads what tree-sitter cannot: broken or enormous Bash and PowerShell. It respects
quotes, heredocs and pipes, and flattens all other structure.
"""

import re

from sayso.core.shell.commands import Command, Redirect, Script

_MAX_COMMANDS = 1_500
_MAX_WORDS = 20_000

# A double-quoted string that holds a substitution is not taken as quoted, so its commands show.
_BASH_SEGMENT = re.compile(
    r"""(\|{0,2})[ \t]*+(?:\#[^\n]*+|((?:
        [^;&|\n()`'"\\<>]++ | \\. | [<>]&? | '[^']*+' | "(?:[^"\\`$]++|\\.|\$(?!\())*+" | ['"]
    )++))""",
    re.VERBOSE | re.DOTALL,
)
_WINDOWS_SEGMENT = re.compile(
    r"""(\|{0,2})[ \t]*+(?:\#[^\n]*+|((?:
        [^;&|\n(){}`'">]++ | `. | >&? | '[^']*+' | "(?:[^"`$]++|`.|\$(?!\())*+" | ['"]
    )++))""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile(r"""\d?(?:>>|>&|[<>])|(?:[^\s'"<>]++|'[^']*+'|"[^"]*+")++""")
_OPERATOR = re.compile(r"\d?(>>|>&|[<>])")
_QUOTED = re.compile(r"""'([^']*+)'|"([^"]*+)\"""")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)=(.*)", re.DOTALL)
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*+(['"\\]?)([A-Za-z_]\w*+)['"]?""")
_HEREDOC_MARK = "\0"
_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}"})


def skim(source: str) -> Script:
    text, heredocs = _lift_heredocs(source.replace(_HEREDOC_MARK, ""))
    return _script(_BASH_SEGMENT.findall(text.replace("\\\n", "")), heredocs)


def skim_powershell(source: str) -> Script:
    """Split PowerShell, where a backslash is no escape and braces hold commands."""
    return _script(_WINDOWS_SEGMENT.findall(source.replace("`\n", " ")), {})


def _lift_heredocs(source: str) -> tuple[str, dict[str, str]]:
    """Replace each heredoc with a mark, and give the bodies by mark."""
    if "<<" not in source:
        return source, {}
    kept: list[str] = []
    bodies: dict[str, str] = {}
    lines = iter(source.split("\n"))
    for line in lines:
        opening = _HEREDOC.search(line) if "<<" in line else None
        if opening is None or len(bodies) > _MAX_COMMANDS:
            kept.append(line)
            continue
        body = []
        for inner in lines:
            if inner.strip() == opening[2]:
                break
            body.append(inner)
        else:  # never closed, so perhaps never a heredoc
            kept += [line, *body]
            break
        mark = f"{_HEREDOC_MARK}{len(bodies)}"
        bodies[mark] = "\n".join(body)
        kept.append(f"{line[: opening.start()]} {mark} {line[opening.end() :]}")
        if not opening[1]:
            kept += [inner for inner in body if "$(" in inner or "`" in inner]
    return "\n".join(kept), bodies


def _script(segments: list[tuple[str, str]], heredocs: dict[str, str]) -> Script:
    if len(segments) > _MAX_COMMANDS:
        # Keep the last of each repeat, so that the end of the line stays in order.
        segments = list(dict.fromkeys(reversed(segments)))[::-1]
    complete = len(segments) <= _MAX_COMMANDS
    if not complete:
        segments = segments[: _MAX_COMMANDS // 2] + segments[-_MAX_COMMANDS // 2 :]
    commands: list[Command] = []
    for pipe, text in segments:
        words = _WORD.findall(text)
        if len(words) > _MAX_WORDS:
            words = list(dict.fromkeys(words))
        if len(words) > _MAX_WORDS:
            words, complete = words[: _MAX_WORDS // 2] + words[-_MAX_WORDS // 2 :], False
        if words:
            command = _command(words, heredocs)
            command.expands = "$" in text
            command.upstream = commands[-1] if pipe == "|" and commands else None
            commands.append(command)
    return Script(tuple(commands), clean=False, complete=complete)


def _command(words: list[str], heredocs: dict[str, str]) -> Command:
    command = Command()
    rest = iter(words)
    for word in rest:
        if word in heredocs:
            command.stdin = heredocs[word]
        elif operator := _OPERATOR.fullmatch(word):
            command.redirects.append(Redirect(operator[1], _unquote(next(rest, ""))))
        elif command.words:
            command.words.append(_unquote(word))
        elif assignment := _ASSIGNMENT.fullmatch(word):
            command.assignments[assignment[1]] = _unquote(assignment[2])
        elif word not in _KEYWORDS:
            command.words.append(_unquote(word))
    return command


def _unquote(word: str) -> str:
    return "".join(filter(None, _QUOTED.split(word)))
