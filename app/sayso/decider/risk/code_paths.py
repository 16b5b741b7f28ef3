"""Work out the path that an expression in a script's code builds.

Python's grammar also reads the like in JavaScript and Ruby, such as `path.join(root, "data")`.
"""

import ast
import posixpath
import re
from collections.abc import Sequence
from itertools import islice

from sayso.decider.risk.vocabulary import terms

_MAX_STEPS = 100
_MAX_FUNCTIONS = 30
_UNKNOWN = "$unknown"
_TEMPORARY = "/tmp/mktemp"

_MARK = re.compile("[rfb]?\0(\\d+)\1")
_ASSIGNMENT = re.compile(r"(?<![\w.(,])(?<![(,] )(\w++) ?=(?![=>]) ?([^\n;]{1,300})")
_WITH = re.compile(r"\bwith ([^\n]{1,200}?) as (\w++)")
_LOOP = re.compile(
    r"\bfor \(?(?:const |let )?(\w++) (?:in|of) (\[[^\]\n]*+\]|[^\n]{1,200}?(?=:|\) ?\{|\]|$))",
    re.M,
)
_FIRST_PARAMETER = re.compile(r"\b(?:def|function) (\w++)\((\w++)")
_WALK = re.compile(r"\bfor (\w++), \w++, (\w++) in os\.walk\(([^\n,]{1,200})[^\n]*\):")
_FIELD = re.compile(r"[$#]?\{([^{}]{1,80})\}")

_JOINS = terms("join joinpath resolve Path PurePath")
_UNCHANGED = terms(
    "expanduser expandvars expand_path abspath realpath normpath absolute str sorted list"
)
_FIXED = {
    **dict.fromkeys(terms("getcwd cwd"), "."),
    **dict.fromkeys(terms("listdir readdirSync"), "*"),
    **dict.fromkeys(
        terms("mkdtemp mkdtempSync mkstemp gettempdir tmpdir TemporaryDirectory"), _TEMPORARY
    ),
}
_MODULES = terms("os path os.path pathlib glob fs File Dir")


class CodePaths:
    """`bare` is a script in which each string is replaced by its number in `strings`."""

    def __init__(self, bare: str, strings: Sequence[str], arguments: Sequence[str]) -> None:
        self._bare, self._strings = bare, strings
        self._arguments = arguments
        script = arguments[0] if arguments else ""
        self._given = {"__file__": script, "__dirname": posixpath.dirname(script) or "."}
        found = [(m.start(), m[1], m[2]) for p in (_ASSIGNMENT, _LOOP) for m in p.finditer(bare)]
        found += [(m.start(), m[2], m[1]) for m in _WITH.finditer(bare)]
        for walk in _WALK.finditer(bare):
            found += [
                (walk.start(), walk[1], f"rglob({walk[3]})"),
                (walk.start(), walk[2], "listdir()"),
            ]
        for defined in islice(_FIRST_PARAMETER.finditer(bare), _MAX_FUNCTIONS):
            # It is taken to be what the last call passes.
            calls = re.findall(rf"(?<!def )(?<!function )\b{defined[1]}\(([^\n]{{1,200}})\)", bare)
            found += [(defined.start(), defined[2], each) for each in calls[-1:]]
        self._assignments: dict[str, list[tuple[int, str]]] = {}
        for start, name, value in sorted(found):
            self._assignments.setdefault(name, []).append((start, value))
        self._steps = 0

    def of(self, expression: str, position: int, nth: int = 0) -> str | None:
        """One of a call's arguments, with `$` where a part is not known."""
        self._steps = 0
        path = self._evaluate(expression, position, nth)
        return None if path == _UNKNOWN else path

    def _evaluate(self, expression: str, position: int, nth: int = 0) -> str:
        text = _MARK.sub(r"_string_\1", expression).partition(", {")[0].strip()
        try:
            call = ast.parse(f"f({text})", mode="eval").body
        except (SyntaxError, ValueError, RecursionError):
            return _UNKNOWN
        given = call.args[nth:] if isinstance(call, ast.Call) else []
        return self._path(given[0], position) if given else _UNKNOWN

    def _path(self, node: ast.expr, position: int) -> str:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            return _UNKNOWN
        match node:
            case ast.Name(id=name):
                return self._named(name, position)
            case ast.List(elts=items) | ast.Tuple(elts=items) if (
                items
            ):  # As a loop goes through it.
                paths = [self._path(item, position) for item in items]
                return paths[0] if len(paths) == 1 else "{" + ",".join(paths) + "}"
            case ast.BinOp(left, ast.Div(), right):
                return posixpath.join(self._path(left, position), self._path(right, position))
            case ast.BinOp(left, ast.Add(), right):
                return self._path(left, position) + self._path(right, position)
            case ast.Attribute(inner, "parent"):
                return _parent(self._path(inner, position), 1)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(index))):
                return _parent(self._path(inner, position), min(index, 20) + 1)
            case ast.Subscript(ast.Attribute(ast.Name(owner), "argv"), ast.Constant(int(index))):
                given = self._arguments[max(0, index - (owner == "process")) :]
                return given[0] if given else _UNKNOWN
            case ast.Subscript(ast.Attribute(_, "environ"), name):
                return f"${{{self._path(name, position)}}}"
            case ast.Call(ast.Name(id=name), args):
                return self._called(name, [self._path(each, position) for each in args])
            case ast.Call(ast.Attribute(owner, name), args):
                parts = args if ast.unparse(owner) in _MODULES else [owner, *args]
                return self._called(name, [self._path(each, position) for each in parts])
        return _UNKNOWN

    def _named(self, name: str, position: int) -> str:
        if name.startswith("_string_") and name[8:].isdecimal():
            text = self._strings[int(name[8:]) % len(self._strings)]
            return _FIELD.sub(lambda field: self._evaluate(field[1], position), text)
        assigned = self._assignments.get(name, [])
        earlier = [each for each in assigned if each[0] < position] or assigned[:1]
        if not earlier:
            return self._given.get(name) or _UNKNOWN
        path = self._evaluate(earlier[-1][1], earlier[-1][0])
        return (
            self._filtered(name, path, self._bare[earlier[-1][0] : position])
            if "*" in path
            else path
        )

    def _filtered(self, name: str, pattern: str, body: str) -> str:
        """What is left of a listing after the tests in its loop."""
        ending = re.search(
            rf"\bif \(?{name}(?:\.name)?\.(?:ends[wW]ith\(|suffix == ){_MARK.pattern}", body
        )
        if ending and pattern.endswith("*"):
            return pattern + self._strings[int(ending[1])]
        tests = re.findall(r"\bif\b[^\n]*", body)
        is_narrowed = any(not re.search(r"is_?file|is_?dir|exists", each, re.I) for each in tests)
        return pattern.replace("*", _UNKNOWN) if is_narrowed else pattern

    def _called(self, name: str, parts: list[str]) -> str:
        if name in _FIXED or not parts:
            return _FIXED.get(name, _UNKNOWN)
        if name in _JOINS or name == "glob":
            return posixpath.join(*parts)
        if name in ("rglob", "iterdir"):
            return posixpath.join(parts[0], *(["**", *parts[1:]] if name == "rglob" else ["*"]))
        if name == "dirname":
            return _parent(parts[0], 1)
        if name in ("getenv", "get") and len(parts) > 1 + (name == "get"):
            return parts[-1]  # Its default.
        return parts[0] if name in _UNCHANGED else _UNKNOWN


def _parent(path: str, levels: int) -> str:
    return path if "$" in path else posixpath.normpath(path + "/.." * levels)
