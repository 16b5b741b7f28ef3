"""Which parts of code and diffs get which colour."""

from enum import IntEnum, auto
from typing import TypeAlias


class Role(IntEnum):
    KEYWORD = auto()
    NAME = auto()
    STRING = auto()
    NUMBER = auto()
    COMMENT = auto()
    ADDED = auto()
    REMOVED = auto()
    HEADING = auto()
    MARK = auto()


Span: TypeAlias = tuple[int, int, Role]  # start and end within a line


def code_spans(name: str, text: str) -> list[list[Span]]:
    """The spans of each line; none if `name` is no known language. Lexers can take very long."""
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Token

    roles = {
        Token.Keyword: Role.KEYWORD,
        Token.Operator.Word: Role.KEYWORD,
        Token.Name.Function: Role.NAME,
        Token.Name.Class: Role.NAME,
        Token.Name.Builtin: Role.NAME,
        Token.Name.Decorator: Role.NAME,
        Token.Name.Tag: Role.NAME,
        Token.Generic.Heading: Role.NAME,
        Token.Generic.Subheading: Role.NAME,
        Token.String: Role.STRING,
        Token.Number: Role.NUMBER,
        Token.Comment: Role.COMMENT,
    }
    if not (lexer := find_lexer_class_for_filename(name, text)):
        return []
    lines: list[list[Span]] = [[]]
    column = 0
    for token, value in lexer(stripnl=False).get_tokens(text):
        role = next((roles[kind] for kind in reversed(token.split()) if kind in roles), None)
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append([])
                column = 0
            if role and piece:
                lines[-1].append((column, column + len(piece), role))
            column += len(piece)
    return lines
