"""Parse PowerShell with tree-sitter, in bounded time.

A variable is replaced by its value where the script gives one. A method of .NET that touches a
file or the network becomes the cmdlet that does the same.
"""

import re
import time
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_pwsh
from tree_sitter import Language, Node

from sayso.core.shell.commands import Command, Redirect, Script
from sayso.core.shell.parser import syntax_tree
from sayso.core.shell.skim import skim_powershell
from sayso.core.shell.windows.cmdlets import set_words
from sayso.core.shell.windows.words import MAX_WORD_CHARS, resolve_word, variable_name

_UNKNOWN = "$(...)"
_MAX_VALUES = 200
_MAX_WALK_CPU_SECONDS = 0.2

_AS_ASCII = str.maketrans("‘’‚‛“”„–—―\u00a0\r", "''''\"\"\"---  ")
_DASHES = "–—―"
# WORKAROUND: the grammar (https://github.com/wharflab/tree-sitter-powershell) rejects arguments
# that native programs often get: `--`, `--name="a b"`, `@scope/name`, `stash@{0}` and escapes.
# It is shown letters in their place. The words themselves are read from the source.
_UNREADABLE = re.compile(
    r"[^\0-~]|(?<=\s)(?:--(?![%$])|-(?=\w[\w-]{0,99}=)|-(?=\w['\"])|@(?=[\w.-]{1,99}/))"
    r"|(?<=\w)@\{\w{1,20}\}|`[\w ]"
)
_WRAPPERS = frozenset(
    {
        *("unary_expression", "argument_expression", "left_assignment_expression"),
        *("expression_with_unary_operator", "cast_expression", "command_name_expr"),
        *("path_command_name", "redirected_file_name", "assignment_value", "key_expression"),
    }
)
_LISTS = frozenset(
    {
        *("array_literal_expression", "bareword_argument_list", "argument_expression_list"),
        *("argument_list", "array_expression", "parenthesized_expression", "sub_expression"),
        "statement_list",
    }
)
_PATH_MEMBERS = ("fullname", "path", "pspath", "name", "content")
_METHODS = {
    "delete": "Remove-Item",
    "deletefile": "Remove-Item",
    "deletedirectory": "Remove-Item",
    "move": "Move-Item",
    "copy": "Copy-Item",
    **dict.fromkeys(("writealltext", "writealllines", "writeallbytes"), "Set-Content"),
    "appendalltext": "Add-Content",
    **dict.fromkeys(("readalltext", "readalllines", "readallbytes"), "Get-Content"),
}
_FILE_CLASS = re.compile(r"\b(?:IO\.(?:File|Directory)|FileSystem)\]", re.IGNORECASE)


def parse_powershell(source: str) -> Script:
    """Never raises. What the grammar rejects, or cannot read in time, is skimmed as well."""
    source = source.replace("\r\n", "\n")
    # One byte for each character, so that a node's place in it is its place in the source.
    shown = _UNREADABLE.sub(lambda found: "x" * len(found[0]), source.translate(_AS_ASCII))
    root, walk = syntax_tree(f"{shown}\n".encode(), _language()), _Walk(source)
    if root:
        with suppress(RecursionError, TimeoutError):
            walk.value(root)
            if not root.has_error:
                return Script(tuple(walk.commands), clean=True)
    skimmed = skim_powershell(source.translate(_AS_ASCII))
    for command in skimmed.commands:
        words = command.words[2:] if command.words[1:2] == ["="] else command.words
        if words:
            set_words(command, words[0], [[word] for word in words[1:]])
    return Script((*walk.commands, *skimmed.commands), clean=False, complete=skimmed.complete)


@cache
def _language() -> Language:
    return Language(tree_sitter_pwsh.language())


@dataclass
class _Value:
    """What an expression gives: its words, and the commands whose output decides them."""

    words: list[str]
    sources: list[Command] = field(default_factory=list)


class _Walk:
    def __init__(self, source: str) -> None:
        self.commands: list[Command] = []
        self._source = source
        self._line_ends = [found.end() for found in re.finditer("\n", source)]
        self._deadline = time.thread_time() + _MAX_WALK_CPU_SECONDS
        self._words: dict[str, list[str]] = {}  # By variable, like the next.
        self._sources: dict[str, list[Command]] = {}

    def value(self, node: Node) -> _Value:
        """Add the commands in the node, and return what it stands for."""
        if time.thread_time() > self._deadline:
            raise TimeoutError
        while node.type in _WRAPPERS and node.child_count and node.children[0].is_named:
            node = node.named_children[-1]
        children = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "pipeline_chain":
                return self._pipeline(children)
            case "command":
                return _Value([_UNKNOWN], [self._command(node, None)])
            case "assignment_expression":
                return self._assignment(children)
            case "foreach_statement" if len(children) > 2:
                return self._loop(*children[-3:])
            case "variable":
                return self._variable(self._text(node))
            case "hash_literal_expression":
                return _joined([self._parameter(each) for each in _found(node, "hash_entry")])
            case "invocation_expression" | "member_access":
                return self._member(node, children)
            case "additive_expression" if any(child.type == "+" for child in node.children):
                return _concatenated([self.value(child) for child in children])
            case "string_literal" | "concatenated_command_argument" | "expandable_bareword":
                inner = _joined([self.value(each) for each in _found(node, "sub_expression")])
                return _Value([self._word(self._text(node))], inner.sources)
            case kind if kind in _LISTS or (kind == "pipeline" and len(children) == 1):
                return _joined([self.value(child) for child in children])
            case _ if not children:
                return _Value([self._word(self._text(node))])
        inner = _joined([self.value(child) for child in children])
        if node.type == "script_block_expression":
            return _Value(["{...}"])
        return _Value([_UNKNOWN if inner.sources else self._text(node)[:200]], inner.sources)

    def _pipeline(self, stages: list[Node]) -> _Value:
        first = stages[0]
        if len(stages) == 1 and (first.type != "command" or self._is_named(first, "join-path")):
            return self._join_path(first) if first.type == "command" else self.value(first)
        last = None
        for stage in stages:
            if stage.type == "command":
                last = self._command(stage, last)
            elif stage.type == "redirections" and last:
                for each in stage.named_children:
                    self._redirect(last, each)
            else:
                last = self._giving(self.value(stage), stage)
        return _Value([_UNKNOWN], [last] if last else [])

    def _command(self, node: Node, upstream: Command | None) -> Command:
        command = self._begin(node, upstream)
        name, arguments = self._arguments(node, command)
        command.substitutions = _joined([name, *arguments]).sources
        if name.words == ["{...}"]:
            return command  # `& { ... }` is its block's commands alone.
        given = [argument.words for argument in arguments]
        set_words(command, name.words[0] if name.words else "", given)
        command.expands = any("$" in word for word in command.words)
        following = self._source[node.end_byte : node.end_byte + 20].lstrip()
        command.failure_is_ignored = not following.startswith("&&")
        return command

    def _arguments(self, node: Node, command: Command) -> tuple[_Value, list[_Value]]:
        parts = [each for each in node.named_children if each.type != "command_invocation_operator"]
        name, arguments, end = self.value(parts[0]), list[_Value](), -1
        outer = self._sources.get("_", [])
        if command.upstream:  # In its blocks, `$_` is each item that is piped in.
            self._sources["_"] = [command.upstream]
        for part in parts[1].named_children if len(parts) > 1 else ():
            text = self._text(part)
            if part.type == "redirection":
                self._redirect(command, part)
            elif part.type == "stop_parsing":
                arguments += [_Value([word.strip('"')]) for word in text.split()[1:]]
            elif text.startswith("@") and variable_name(text) in self._words:
                arguments += [_Value([word]) for word in self._words[variable_name(text)]]
            elif text.strip("` \t\n\u00a0") and part.type != "comment":
                found = _Value([":"]) if text.strip() == ":" else self.value(part)
                if part.start_byte == end and arguments:  # The grammar splits some words.
                    found = _concatenated([arguments.pop(), found])
                arguments.append(found)
                end = part.start_byte + len(text.rstrip())
        self._sources["_"] = outer
        return name, arguments

    def _redirect(self, command: Command, node: Node) -> None:
        if node.named_child_count == 2:
            operator, target = node.named_children
            written = ">>" if ">>" in self._text(operator) else self._text(operator)[-1:]
            path = "".join(self.value(target).words[:1])
            command.redirects.append(Redirect(written, "/dev/null" if path == "$null" else path))

    def _assignment(self, parts: list[Node]) -> _Value:
        name = variable_name(self._text(parts[0]).rpartition("]")[2])
        found = self.value(parts[-1])
        if self._text(parts[1]) == "+=":
            found = _joined([self._variable(f"${name}"), found])
        self._assign(name, found)
        if name.startswith("env:"):  # It often says which environment the next command is for.
            self._begin(parts[0], None).assignments[name[4:].upper()] = " ".join(found.words)
        return found

    def _loop(self, variable: Node, items: Node, body: Node) -> _Value:
        found = self.value(items)
        is_short = len(found.words) <= _MAX_VALUES and len(self.commands) <= _MAX_VALUES
        rounds = [[word] for word in found.words] if is_short else [found.words]
        # A loop within a loop is read once, with all the values, or the rounds would multiply.
        for words in [found.words] if any(_found(body, "foreach_statement")) else rounds or [[]]:
            self._assign(variable_name(self._text(variable)), _Value(words, found.sources))
            self.value(body)
        return _Value([])

    def _assign(self, name: str, found: _Value) -> None:
        if name == "home":  # It is read-only, and the script goes on after the error.
            return
        self._sources[name] = found.sources
        self._words.pop(name, None)
        if found.words and sum(map(len, found.words)) < MAX_WORD_CHARS:
            self._words[name] = found.words

    def _variable(self, written: str) -> _Value:
        name = variable_name(written)
        return _Value(self._words.get(name) or [self._word(written)], self._sources.get(name, []))

    def _parameter(self, entry: Node) -> _Value:
        """A hash table's entry, as splatting would pass it."""
        key, found = self.value(entry.named_children[0]), self.value(entry.named_children[-1])
        name = f"-{''.join(key.words)}"
        if found.words in (["$true"], ["$false"]):
            return _Value([f"{name}:{found.words[0]}"])
        return _Value([name, *found.words], found.sources)

    def _member(self, node: Node, parts: list[Node]) -> _Value:
        name = next((self._text(p).lower() for p in parts if p.type == "member_name"), "")
        owner = self.value(parts[0])
        # In an argument, the grammar takes a method's brackets for the next argument.
        if node.type == "member_access" and not self._source.startswith("(", node.end_byte):
            return owner if name in _PATH_MEMBERS else _Value([_UNKNOWN], owner.sources)
        given = _joined([self.value(part) for part in parts if part.type == "argument_list"])
        is_static = parts[0].type == "type_literal"
        if name in _METHODS and is_static and _FILE_CLASS.search(self._text(parts[0])):
            cmdlet, paths = _METHODS[name], given
        elif name == "delete" and not is_static:
            cmdlet, paths = _METHODS[name], _Value(owner.words[:1], owner.sources)
        elif name.startswith("download"):
            cmdlet, paths = "Invoke-WebRequest", _Value(given.words[:1])
        else:
            return _Value([_UNKNOWN], owner.sources + given.sources)
        arguments = [[word] for word in paths.words[:2]]
        if cmdlet == "Remove-Item":
            is_recursive = "$true" in given.words or name == "deletedirectory"
            arguments = [*arguments[:1], *([["-Recurse"]] if is_recursive else [])]
        command = self._begin(node, None)
        command.substitutions = list(paths.sources)
        set_words(command, cmdlet, arguments)
        return _Value([_UNKNOWN], [command])

    def _join_path(self, node: Node) -> _Value:
        found = _joined(self._arguments(node, Command())[1])
        parts = [word.rstrip("\\/") for word in found.words if not word.startswith("-")]
        return _Value(["/".join(parts)], found.sources)

    def _giving(self, found: _Value, node: Node) -> Command:
        """The command that a value at the head of a pipeline comes from."""
        if found.sources:
            return found.sources[-1]
        command = self._begin(node, None)
        command.words = ["echo", *found.words]
        return command

    def _begin(self, node: Node, upstream: Command | None) -> Command:
        self.commands.append(
            Command(upstream=upstream, line=bisect(self._line_ends, node.start_byte) + 1)
        )
        return self.commands[-1]

    def _is_named(self, command: Node, name: str) -> bool:
        return self._text(command.named_children[0]).lower() == name

    def _word(self, text: str) -> str:
        if text[:1] in _DASHES:
            text = text[:2].translate(_AS_ASCII) + text[2:]
        return resolve_word(text, self._words)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte]


def _joined(values: Sequence[_Value]) -> _Value:
    sources = dict.fromkeys(source for value in values for source in value.sources)
    return _Value([word for value in values for word in value.words], list(sources))


def _concatenated(values: Sequence[_Value]) -> _Value:
    """Each value's last word runs on into the next one's first."""
    words: list[str] = []
    for value in values:
        start = "".join(words[-1:]) + "".join(value.words[:1])
        words[-1:] = [start[:MAX_WORD_CHARS], *value.words[1:]]
    return _Value(words, _joined(values).sources)


def _found(node: Node, kind: str) -> Iterator[Node]:
    """The outermost nodes of a kind inside this one."""
    for child in node.named_children:
        yield from [child] if child.type == kind else _found(child, kind)
