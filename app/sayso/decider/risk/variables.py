"""A shell's variables and arguments, as far as the text of its commands tells them."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from sayso.core.shell import Command, Condition

MAX_VALUE_CHARS = 500
MAX_LOOP_VALUES = 30
_MAX_WORD_CHARS = 10_000

_VARIABLE = re.compile(r"\$(?:(\d|\w++)|\{(\w++)(?:\[0\])?(?::?\?[^}$]*+|:?[-=]([^{}]*+))?\})")
_NAME = re.compile(r"\$\{?(\w++)")
_ARRAY = re.compile(r"\$\{(\w++)\[[@*]\]\}")
_ITEM = re.compile(r"""'[^']*+'|"[^"]*+"|\S++""")
_ALL_ARGUMENTS = ("$@", "$*", "${@}", "${*}")
# The usual ways in which a script finds its own folder.
_DIRNAME = re.compile(r'\$\(dirname (?:-- )?"?([^$()"]++)"?\)')
_REAL_PATH = re.compile(r'\$\((?:realpath|readlink -f) "?([^$()"]++)"?\)')
_CD_AND_PRINT = re.compile(
    r'\$\( ?cd (?:-P |-- )*+"?([^$()"&;]+?)"?([^\s$()"&;]*+)'
    r"(?: ?[&2]?> ?\S++)*+ ?(?:&&|;) pwd(?: -P)? ?\)"
)


class Variables:
    """What one shell knows. A word keeps each variable that it does not know as written."""

    def __init__(
        self, arguments: Sequence[str] | None = None, inherited: Mapping[str, str] | None = None
    ) -> None:
        self.arguments = arguments
        self.values = dict(inherited or {})
        self.shifts = False
        """Whether `$1` may be any of the arguments."""
        self._loops: dict[str, list[str]] = {}
        self._reassigned: set[str] = set()

    def assign(self, name: str, value: str) -> None:
        if self.values.get(name, value) != value:
            self._reassigned.add(name)
        self.values[name] = value[:MAX_VALUE_CHARS]
        self._loops.pop(name, None)

    def forget(self, name: str) -> None:
        self.values.pop(name, None)
        self._reassigned.add(name)

    def loop(self, name: str, words: Sequence[str]) -> None:
        values = self.words(words, [word for word in words if _VARIABLE.fullmatch(word)])
        if len(values) > MAX_LOOP_VALUES:
            values = ["{" + ",".join(values) + "}", *values[:MAX_LOOP_VALUES]]
        self._loops[name] = values

    def rounds(self, command: Command) -> list[tuple[str, str]]:
        """Each value of the loop variable that a command uses, with its name."""
        if self._loops and command.expands:
            texts = (*command.words, *(each.target for each in command.redirects))
            for name in _NAME.findall(" ".join(texts)):
                if name in self._loops:
                    return [(name, value) for value in self._loops[name]]
        return []

    def words(self, words: Sequence[str], unquoted: Sequence[str] = ()) -> list[str]:
        expanded: list[str] = []
        for word in words:
            if word in _ALL_ARGUMENTS and self.arguments is not None:
                expanded += self.arguments[1:]
            elif (array := _ARRAY.fullmatch(word)) and _is_array(self.values.get(array[1], "")):
                expanded += [
                    item.strip("\"'") for item in _ITEM.findall(self.values[array[1]][1:-1])
                ]
            elif word in unquoted and not re.search(r"[`(]", value := self.expand(word)):
                expanded += value.split()
            else:
                expanded.append(self.expand(word))
        return expanded

    def expand(self, word: str) -> str:
        if "$" not in word or len(word) > _MAX_WORD_CHARS:
            return word
        word = _VARIABLE.sub(self._value, word)
        if "$(" in word and self.arguments is not None:
            word = _DIRNAME.sub(
                lambda m: posixpath.dirname(m[1]) or ".", _REAL_PATH.sub(r"\1", word)
            )
            word = _CD_AND_PRINT.sub(r"\1\2", _REAL_PATH.sub(r"\1", word))
        return word

    def may_hold(self, condition: Condition) -> bool:
        """False only if the branch is sure not to be taken."""
        patterns = self.words(condition.patterns)
        subjects = self._candidates(condition.subject)
        if subjects is None or any("$" in text or "`" in text for text in (*patterns, *subjects)):
            return True
        matches = (any(fnmatchcase(each, pattern) for pattern in patterns) for each in subjects)
        return condition.must_match in matches

    def _candidates(self, subject: str) -> list[str] | None:
        names = _NAME.findall(subject)
        if not self._reassigned.isdisjoint(names):
            return None
        if len(names) == 1 and subject.strip("${}") == names[0] and names[0] in self._loops:
            return self._loops[names[0]]
        if any(name in self._loops for name in names):
            return None
        if self.shifts and self.arguments and any(name.isdigit() for name in names):
            return [self.expand(subject), *self.arguments[1:]]
        # A variable with a default may be set in an environment that is not known here.
        is_known = all(name.isdigit() or name in self.values for name in names)
        return [self.expand(subject)] if is_known else None

    def _value(self, found: re.Match[str]) -> str:
        name, default = found[1] or found[2], found[3]
        value = self.values.get(name)
        if self.arguments is not None and (name.isdigit() or name == "BASH_SOURCE"):
            index = int(name[:3]) if name.isdigit() else 0
            value = self.arguments[index] if index < len(self.arguments) else ""
        if default is not None and not value and (value == "" or not name.isdigit()):
            return _VARIABLE.sub(self._value, default).strip("\"'")
        return found[0] if value is None else value


def _is_array(value: str) -> bool:
    return value.startswith("(") and value.endswith(")")
