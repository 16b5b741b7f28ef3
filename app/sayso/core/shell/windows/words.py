"""What PowerShell's words stand for, once quotes, escapes and known variables are resolved."""

import re
from collections.abc import Mapping

MAX_WORD_CHARS = 100_000

_SINGLE, _DOUBLE = "'‘’‚‛", '"“”„'  # PowerShell takes typographic quotes for plain ones.
_QUOTED = re.compile(
    rf"@[{_SINGLE}]\s*?\n(?P<raw_lines>.*?)\r?\n[{_SINGLE}]@"
    rf"|@[{_DOUBLE}]\s*?\n(?P<lines>.*?)\r?\n[{_DOUBLE}]@"
    rf"|[{_SINGLE}](?P<raw>(?:[^{_SINGLE}]++|[{_SINGLE}]{{2}})*+)[{_SINGLE}]"
    rf"|[{_DOUBLE}](?P<text>(?:[^{_DOUBLE}`$]++|\$\([^()]{{0,200}}\)|\$|`.|[{_DOUBLE}]{{2}})*+)"
    rf"[{_DOUBLE}]"
    rf"|(?P<bare>(?:[^{_SINGLE}{_DOUBLE}`]++|`.)++|.)",
    re.DOTALL,
)
_NAME = r"(?:(?:env|script|global|local):)?\w+"
_EXPANDED = re.compile(
    rf"`(?P<escaped>.)|\$\(\$(?P<inner>{_NAME})(?:\.(?:path|fullname))?\)"
    rf"|\$\{{(?P<braced>[^}}]{{1,100}})\}}|\$(?P<plain>{_NAME})",
    re.DOTALL | re.IGNORECASE,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "", "a": "", "b": "", "f": "", "v": ""}
_BUILT_IN = {"home": "$HOME", "pwd": "$PWD", "psscriptroot": "$PSScriptRoot", "psitem": "$_"}
# Only this much means the same to Bash, whose reading of a command an allow rule is held against.
_SAME_IN_BASH = re.compile(
    r"""(?:[\w \t\n./=:;&|>*+~^-]|(?<=[\w.])(?<!\.\.)\\(?=\w)"""
    r"""|'[ -&(-~\n]*+'|"(?:(?!["$`\\])[ -~\n])*+")*+""",
    re.ASCII,
)


def means_the_same_in_bash(command: str) -> bool:
    """Whether PowerShell and Bash are sure to split it into the same commands."""
    return bool(_SAME_IN_BASH.fullmatch(command))


def variable_name(written: str) -> str:
    """One spelling of `$Name`, `${name}` or `$script:name`."""
    name = written.lstrip("$@").strip("{}").lower()
    return re.sub(r"^(?:script|global|local):", "", name)


def environment_variable(name: str) -> str:
    """`$env:NAME` or `%NAME%` as Bash writes it."""
    return "${HOME}" if name.upper() == "USERPROFILE" else f"${{{name.upper()}}}"


def resolve_word(text: str, variables: Mapping[str, list[str]]) -> str:
    def expand(found: re.Match[str]) -> str:
        if escaped := found["escaped"]:
            return _ESCAPES.get(escaped, escaped)
        name = variable_name(found["inner"] or found["braced"] or found["plain"])
        if name in variables:
            return " ".join(variables[name])
        if name.startswith("env:"):
            return environment_variable(name[4:])
        return _BUILT_IN.get(name, f"${name}")

    pieces, length = [], 0
    for piece in _QUOTED.finditer(text[:MAX_WORD_CHARS]):
        kind = piece.lastgroup or "bare"
        content = piece[kind]
        if kind in ("raw", "text"):
            content = content.replace(*(("''", "'") if kind == "raw" else ('""', '"')))
        # Limited, since each variable may stand for as much again.
        pieces.append(content if "raw" in kind else _EXPANDED.sub(expand, content, count=100))
        if (length := length + len(pieces[-1])) > MAX_WORD_CHARS:
            break
    return "".join(pieces)[:MAX_WORD_CHARS]
