"""A bot's text stays text, and hides nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.text import check_storable, clip_middle, one_line, reveal, storable

ANY_TEXT = st.text(st.characters(exclude_categories=()))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Run:\n```bash\nls -l\n```\n", "Run: ls -l"),
        ("a\u202eb\u200bc\x1b\u3164d", "abcd"),
        ("a\r\n\tb\u2028c", "a b c"),
        ("😀" * 20, "😀" * 11 + "…"),
        ("a" + " " * 1_000 + "b", "a…"),
    ],
)
def test_a_notification_is_one_visible_line(text, line):
    assert one_line(text, 12) == line


def test_what_cannot_be_seen_in_a_command_becomes_a_mark():
    assert reveal("é\t\n\u202e\r\xa0\ufe0f") == "é\t\n‹U+202E›‹U+000D›‹U+00A0›‹U+FE0F›"


@given(ANY_TEXT, st.integers(1, 30))
def test_any_text_can_be_made_short_and_storable(text, limit):
    assert len(one_line(text, limit)) <= limit
    assert len(clip_middle(text, limit)) == min(len(text), limit)
    assert "\n" not in check_storable(one_line(text))
    assert b"\0" not in storable(text).encode()
