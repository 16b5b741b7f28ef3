"""Parse Bash with tree-sitter, without recursion and in bounded time."""

import re
import time
from dataclasses import dataclass, replace

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from sayso.core.shell.commands import Command, Condition, Nesting, Redirect, Script
from sayso.core.shell.skim import skim

_BASH = Language(tree_sitter_bash.language())

_MAX_CPU_SECONDS = 0.1
_MAX_NODES = 30_000
# Recovering from an error at the end of a pipeline is quadratic and cannot be interrupted.
_MAX_PIPES = 1_200
_CHUNK_BYTES = 512
# Nested substitutions would otherwise repeat the same text at every level.
_MAX_SUBSTITUTION_BYTES = 200

_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_EXPANSIONS = frozenset({"simple_expansion", "expansion", "arithmetic_expansion"})
_COMMANDS = frozenset({"command", "declaration_command", "unset_command", "test_command"})
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_NESTS = frozenset(
    {"subshell", "function_definition", "case_statement", "if_statement", "elif_clause"}
    | _SUBSTITUTIONS
)
_SEQUENCES = frozenset({"program", "compound_statement", "do_group", "subshell"})
_MAX_NESTING = 20

_PLAIN = frozenset(
    {
        *("program", "list", "pipeline", "subshell", "redirected_statement", "file_redirect"),
        *("command", "command_name", "word", "number", "concatenation", "file_descriptor"),
        *("raw_string", "string", "string_content", "simple_expansion", "variable_name"),
        *_SUBSTITUTIONS,
    }
)
# Where the grammar and Bash itself part ways: odd spaces, and escapes that join or nest.
_DISPUTED = re.compile(r"[^\S \t\n]|[\x00-\x08\x0e-\x1f]|[^ ]\\\n|\\[ \t]|\n[ \t]*\\|`|\$[\[{\"\s]")

_ALL_BUT = re.compile(r"(\brm [-\w ./]{0,80}?)(!\([\w.*|/-]{1,500}\))")
_BARE_ESCAPE = re.compile(r"\\\n|\\(.)")
_QUOTED_ESCAPE = re.compile(r'\\\n|\\([$`"\\])')
_ANSI_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
_ANSI_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}
_BACKTICKS = re.compile(r"(?<!\\)`([^`]*+)`")


def parse(source: str) -> Script:
    """Never raises. What the grammar rejects, or cannot read in time, is skimmed instead."""
    # The grammar takes a pattern such as `!(src|docs)` for a subshell.
    quoted = _ALL_BUT.sub(r"\1'\2'", source) if "!(" in source else source
    data = quoted.encode(errors="replace")
    root = syntax_tree(data, _BASH)
    if root is None:
        return skim(source)
    walk = _Walk(data)
    commands = walk.commands_of(root)
    if not root.has_error:
        is_plain = walk.plain and quoted == source and not _DISPUTED.search(source)
        return Script(commands, clean=walk.exact, plain=is_plain)
    skimmed = skim(source)
    return Script(commands + skimmed.commands, clean=False, complete=skimmed.complete)


def syntax_tree(data: bytes, language: Language) -> Node | None:
    """None if it is too large, or takes too long."""
    if data.count(b"|") > _MAX_PIPES:
        return None
    deadline = time.thread_time() + _MAX_CPU_SECONDS

    def read(offset: int, _point: object) -> bytes:
        if time.thread_time() > deadline:
            return b""
        end = offset + _CHUNK_BYTES
        while end < len(data) and data[end] & 0xC0 == 0x80:  # keep characters whole
            end += 1
        return data[offset:end]

    # A parser holds state, so threads cannot share one.
    root = Parser(language).parse(read).root_node
    if time.thread_time() > deadline or root.descendant_count > _MAX_NODES:
        return None
    return root


@dataclass(slots=True)
class _Scope:
    """The top level, or the inside of one substitution."""

    host: Command | None = None
    last: Command | None = None
    piping: bool = False


class _Walk:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._commands: list[Command] = []
        self.exact = True
        self.plain = True
        self._nesting = Nesting()
        self._offset, self._line = 0, 1

    def commands_of(self, root: Node) -> tuple[Command, ...]:
        pending = [(root, _Scope(), "", Nesting())]
        while pending:
            node, scope, parent, self._nesting = pending.pop()
            kind = node.type
            if kind not in _PLAIN and (node.is_named or kind in ("&", ";;")):
                self.plain = False
            if kind in _SUBSTITUTIONS or kind in _EXPANSIONS:
                if scope.last:
                    scope.last.expands = True
                if kind in _SUBSTITUTIONS:
                    scope = _Scope(host=scope.last)
            else:
                self._visit(node, scope, parent)
            if kind in _NESTS:
                nested = reversed(self._nested(node))
                pending.extend([(child, scope, kind, nesting) for child, nesting in nested])
            elif node.child_count:
                nesting = self._nesting
                pending.extend([(child, scope, kind, nesting) for child in reversed(node.children)])
        return tuple(self._commands)

    def _nested(self, node: Node) -> list[tuple[Node, Nesting]]:
        """The children of a subshell, a function or a branching, each with what it stands in."""
        nesting = self._nesting
        if len(nesting.subshells) + len(nesting.conditions) > _MAX_NESTING:
            return [(child, nesting) for child in node.children]
        if node.type == "case_statement":
            return self._cases(node)
        if node.type in ("if_statement", "elif_clause"):
            return self._branches(node)
        if name := node.child_by_field_name("name"):
            nesting = replace(nesting, function=self._brief(name))
        else:
            nesting = replace(nesting, subshells=(*nesting.subshells, node.start_byte))
        return [(child, nesting) for child in node.children]

    def _cases(self, node: Node) -> list[tuple[Node, Nesting]]:
        value = node.child_by_field_name("value")
        subject = self._word(value) if value else "$?"
        earlier: tuple[str, ...] = ()
        children = []
        for child in node.children:
            patterns = tuple(map(self._word, child.children_by_field_name("value")))
            if child.type != "case_item":
                children.append((child, self._nesting))
                continue
            conditions = Condition(subject, patterns, True), Condition(subject, earlier, False)
            children.append((child, self._under(*conditions)))
            if child.child_by_field_name("fallthrough"):
                subject = "$?"  # The later branches may run without a match.
            earlier = (*earlier, *patterns)[:100]
        return children

    def _branches(self, node: Node) -> list[tuple[Node, Nesting]]:
        condition = self._comparison(node)
        nesting, children = self._nesting, []
        for child in node.children:
            if condition and child.type == "then":
                nesting = self._under(condition)
            elif condition and child.type in ("elif_clause", "else_clause"):
                nesting = self._under(replace(condition, must_match=not condition.must_match))
            children.append((child, nesting))
        return children

    def _comparison(self, branching: Node) -> Condition | None:
        """The condition, if all of it is such as `[ "$1" = clean ]`."""
        parts = [child for child in branching.children[1:4] if child.type != ";"]
        if [part.type for part in parts[:2]] != ["test_command", "then"]:
            return None
        test = parts[0].named_children
        if len(test) != 1 or test[0].type != "binary_expression" or test[0].child_count != 3:
            return None
        left, operator, right = test[0].children
        if operator.type not in ("=", "==", "!=") or "binary_expression" in (left.type, right.type):
            return None
        return Condition(self._word(left), (self._word(right),), operator.type != "!=")

    def _under(self, *conditions: Condition) -> Nesting:
        return replace(self._nesting, conditions=(*self._nesting.conditions, *conditions))

    def _visit(self, node: Node, scope: _Scope, parent: str) -> None:
        kind = node.type
        if kind in _COMMANDS:
            command = self._begin(scope, node)
            command.words = [
                self._word(child)
                for child in node.children
                if child.type != "variable_assignment" and child.type not in _REDIRECTS
            ]
            bare = (child for child in node.children if child.type in _EXPANSIONS)
            command.unquoted = tuple(map(self._word, bare))
            if command.words[:1] in (["cd"], ["pushd"]):
                command.failure_is_ignored = _failure_is_ignored(node)
        elif kind == "variable_assignment":
            is_prefix = scope.last and parent in _COMMANDS
            owner = scope.last if scope.last and is_prefix else self._begin(scope, node)
            self._assign(owner, node.child_by_field_name("name"), node.child_by_field_name("value"))
        elif kind == "for_statement":
            head, values = self._begin(scope, node), node.children_by_field_name("value")
            self._assign(head, node.child_by_field_name("variable"), next(iter(values), None))
            head.loop_values = [self._word(value) for value in values] or ["$@"]
        elif kind == "redirected_statement" and node.child_by_field_name("body") is None:
            self._begin(scope, node)
        elif kind in _REDIRECTS:
            self._redirect(scope.last or self._begin(scope, node), node)
        elif kind in ("|", "|&") and parent == "pipeline":
            scope.piping = True

    def _begin(self, scope: _Scope, node: Node) -> Command:
        self._line += self._data.count(b"\n", self._offset, node.start_byte)
        self._offset = max(self._offset, node.start_byte)
        upstream = scope.last if scope.piping else None
        command = Command(upstream=upstream, nesting=self._nesting, line=self._line)
        scope.last, scope.piping = command, False
        if scope.host:
            scope.host.substitutions.append(command)
        self._commands.append(command)
        return command

    def _assign(self, command: Command, name: Node | None, value: Node | None) -> None:
        if name:
            command.assignments[self._brief(name)] = self._word(value) if value else ""

    def _redirect(self, command: Command, node: Node) -> None:
        if node.type == "herestring_redirect":
            command.stdin = self._word(node.children[-1])
        elif node.type == "heredoc_redirect":
            self._heredoc(command, node)
        elif targets := [self._word(n) for n in node.children_by_field_name("destination")]:
            operator = next((child.type for child in node.children if not child.is_named), ">")
            command.redirects.append(Redirect(operator, targets[0]))
            # The grammar takes the arguments that follow a redirect for more targets.
            command.words += targets[1:]

    def _heredoc(self, command: Command, node: Node) -> None:
        parts = {child.type: child for child in node.children}
        command.words += [self._word(n) for n in node.children_by_field_name("argument")]
        command.stdin = self._text(parts["heredoc_body"]) if "heredoc_body" in parts else ""
        delimiter = self._text(parts["heredoc_start"]) if "heredoc_start" in parts else ""
        if not any(quote in delimiter for quote in "'\"\\"):
            # The grammar overlooks backticks in a heredoc, though the shell runs them.
            if hidden := _BACKTICKS.findall(command.stdin):
                inner = skim("\n".join(hidden)).commands
                command.substitutions += inner
                self._commands += inner
                self.exact = False
            command.stdin = _QUOTED_ESCAPE.sub(r"\1", command.stdin)

    def _word(self, node: Node) -> str:
        match node.type:
            case "word":
                text = self._text(node)
                return _BARE_ESCAPE.sub(r"\1", text) if "\\" in text else text
            case "raw_string":
                return self._text(node)[1:-1]
            case "string":
                return self._double_quoted(node)
            case "ansi_c_string":
                return _ANSI_ESCAPE.sub(_ansi_character, self._text(node)[2:-1])
            case "command_name" | "concatenation":
                return "".join([self._word(child) for child in node.children])
            case _:
                return self._brief(node)

    def _double_quoted(self, node: Node) -> str:
        pieces, start = [], node.start_byte + 1
        for child in node.named_children:
            if child.type != "string_content" and self._is_long(child):
                pieces += [self._data[start : child.start_byte], b"$(...)"]
                start = child.end_byte
        pieces.append(self._data[start : node.end_byte - 1])
        return _QUOTED_ESCAPE.sub(r"\1", b"".join(pieces).decode(errors="replace"))

    def _brief(self, node: Node) -> str:
        return "$(...)" if node.child_count and self._is_long(node) else self._text(node)

    def _is_long(self, node: Node) -> bool:
        return node.end_byte - node.start_byte > _MAX_SUBSTITUTION_BYTES

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")


def _failure_is_ignored(node: Node) -> bool:
    for _ in range(_MAX_NESTING):
        parent = node.parent
        if parent is None or parent.type not in ("list", "redirected_statement"):
            return parent is None or parent.type in _SEQUENCES
        if parent.type == "list" and node.next_sibling:
            break
        node = parent
    return False


def _ansi_character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "xu" and len(code) > 1:
        return chr(int(code[1:], 16))
    if code[0] in "01234567":
        return chr(int(code, 8))
    return _ANSI_LETTERS.get(code, code)
