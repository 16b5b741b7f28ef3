import pytest
from PySide6.QtWidgets import QPlainTextEdit

from sayso.desktop.evidence.readers import lines
from sayso.desktop.evidence.readers.colouring import Role, code_spans
from sayso.desktop.evidence.readers.diffs import diff_role
from tests.desktop.evidence.looking import press, words


def text_of(frame):
    return frame.view.findChild(QPlainTextEdit).toPlainText()


@pytest.mark.parametrize(
    ("name", "data", "shown"),
    [
        ("a.txt", "<b>Grüße</b>\r\n€\r\n".encode("utf-16"), "<b>Grüße</b>\n€"),
        ("a.txt", "“café”".encode("cp1252"), "“café”"),
        ("a.log", b"\x1b[32mok\x1b[0m\n10%\r99%\n", "ok\n10%\n99%"),
        ("a.py", "ok = 1 # \u202eon\u200b".encode(), "ok = 1 # ‹U+202E›on‹U+200B›"),
        ("a.diff", b"-same\n+same\r\n", "-same\n+same‹U+000D›"),
        ("a.diff", "+a\u2028-b\x1b[0m".encode(), "+a‹U+2028›-b‹U+001B›[0m"),
    ],
)
def test_text_is_shown_with_nothing_hidden(show, name, data, shown):
    assert text_of(show(name, data)) == shown


def test_a_long_file_comes_in_pages(show, settle):
    frame = show("a.log", "".join(f"{number}\n" for number in range(1, 45_001)))
    assert text_of(frame).split() == [str(number) for number in range(1, 20_001)]
    press(frame, "Last page")
    settle(frame)
    assert text_of(frame).split() == [str(number) for number in range(40_001, 45_001)]
    assert "45,000 lines" in words(frame)


@pytest.mark.parametrize("piece", ["x", "\n", "a line of some length, " * 5 + "\n"], ids=len)
def test_pages_leave_nothing_out(piece):
    text = piece * (2_500_000 // len(piece))
    assert "".join(text[page.start : page.end] for page in lines.pages(text)) == text


def test_a_very_long_line_is_broken_and_says_so(show):
    frame = show("a.log", "x" * 50_000)
    assert text_of(frame).replace("\n", "") == "x" * 50_000
    assert "broken into pieces" in words(frame)


def test_a_removed_comment_is_no_file_name():
    diff = ["--- a/q.sql", "+++ b/q.sql", "@@ -1,2 +1,2 @@", "--- old", "+++ new", " same"]
    roles = [diff_role(diff, index) for index in range(len(diff))]
    assert roles == [*[Role.HEADING] * 3, Role.REMOVED, Role.ADDED, None]


def test_code_is_coloured_by_line():
    assert code_spans("a.py", "\nif 1: # a")[:2] == [
        [],
        [(0, 2, Role.KEYWORD), (3, 4, Role.NUMBER), (6, 9, Role.COMMENT)],
    ]
