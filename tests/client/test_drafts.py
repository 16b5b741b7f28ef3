import math
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sayso
from sayso.client.drafts import as_json, draft
from sayso.core.errors import InvalidInput, TooLarge
from sayso.core.evidence import MAX_FILE_BYTES, MAX_FILES

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEMPLATES = ["{v}", "# {v}", "- a **{v}** b", "> [{v}](to)", "|a|b|\n|-|-|\n|{v}|b|", "a\n{v}\nb"]
pieces = st.sampled_from([*"\\`*_[]()<>!#|&-+=~.:; \t\n\r1a\u00a0\u2028", "    ", "&amp;", "<b>"])
values = st.lists(pieces | st.characters(exclude_categories=["Cc", "Cs"]), min_size=1).map("".join)


def parsed(markdown):
    blocks = MARKDOWN.parse(markdown)
    tokens = [token for block in blocks for token in block.children or [block]]
    return [(token.type, token.content) for token in tokens]


@given(st.sampled_from(TEMPLATES), values)
@example(TEMPLATES[4], "C:\\")
@example(TEMPLATES[2], "\u00a0a\u00a0")
def test_a_review_s_values_stay_text(template, value):
    plain = parsed(template.format(v="VALUE"))
    expected = [(kind, content.replace("VALUE", value)) for kind, content in plain]
    assert parsed(sayso.review(template, v=value)) == expected


def test_a_review_honours_format_specs():
    assert parsed(sayso.review("{cost:,.2f}", cost=1234.5))[1] == ("text", "1,234.50")


def test_a_file_over_the_limit_is_refused_before_any_is_read(tmp_path):
    with (tmp_path / "big.bin").open("wb") as big:
        big.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(TooLarge, match=r"big\.bin is over the limit of 25 MB"):
        draft("Go?", {"files": [tmp_path / "unreadable", tmp_path / "big.bin"]})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"files": ["missing"] * (MAX_FILES + 1)}, "at most 100 files"),
        ({"files": ["/dev/zero"]}, "over the limit"),
        ({"files": ["missing.csv"]}, "cannot read missing.csv"),
        ({"files": ["/"]}, "directory"),
        ({"files": "one.csv"}, "must be a list"),
        ({"file": []}, "unknown option 'file'"),
    ],
)
def test_bad_evidence_is_refused_with_its_cause(options, cause):
    with pytest.raises(InvalidInput, match=cause):
        draft("Go?", options)


def test_whatever_a_tool_takes_becomes_json_and_is_not_used_up():
    rows = iter([1])
    given = {"path": Path("/etc"), "data": b"a\xff", "n": math.nan, "rows": rows}
    assert as_json(given) == {"path": "/etc", "data": "a\ufffd", "n": "NaN", "rows": repr(rows)}
    assert list(rows) == [1]
