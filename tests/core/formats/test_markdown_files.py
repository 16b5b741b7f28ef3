import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.formats.markdown_files import passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("# A\n\none\n\n## B ##\ntwo\n# C#\nthree", ["A\none", "A › B\ntwo", "C#\nthree"]),
        ("A\n===\none\n\nB\n---\ntwo", ["A\none", "A › B\ntwo"]),
        ("# A\n```sh\n# no heading\n\nls\n```\n", ["A\n```sh\n# no heading\n\nls\n```"]),
        ("# Deploy on Fridays\n# Never on Mondays", ["Deploy on Fridays", "Never on Mondays"]),
        ("---\ntitle: T\nid: 7\ntags:\n- db\n---\n# T\none", ["T\n- db", "T\none"]),
        (
            "---\nJust prose between rules,\nkept.\n---\nmore",
            ["Just prose between rules,\nkept.\nmore"],
        ),
        ("# A\n<!--\n# hidden\n-->\none", ["A\n<!--\n# hidden\n-->\none"]),
        ("#tag one\r\n\r\ntwo\r\n", ["#tag one\ntwo"]),
    ],
)
def test_a_passage_stands_under_its_headings(text, expected):
    assert list(passages(text)) == expected


@given(st.lists(st.sampled_from(["word ", "word " * 200, "\n", "\n\n", "\n```\n", "語" * 900])))
def test_passages_are_short_and_lose_no_word(parts):
    found = list(passages(text := "".join(parts)))
    assert all(len(passage) <= 801 for passage in found)
    assert "".join("".join(found).split()) == "".join(text.split())
