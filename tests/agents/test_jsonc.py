"""Changing commented JSON where it stands."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.agents import jsonc

_TEXTS = st.sampled_from(["", "a", "b", "//", "/*", '",]', "\\", "é"])
_DATA = st.recursive(
    st.none() | st.integers(0, 2) | _TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_TEXTS, inner, max_size=4),
    max_leaves=10,
)
_GAPS = st.sampled_from(["", " ", "\n", '// a, "b\n', "/* ], */", " // {\r\n\t"])


def commented(draw, data):
    """`data` as JSON, with a comment or some space wherever one can stand."""
    written = json.dumps(data)
    if isinstance(data, dict | list):
        keys = [f"{draw(_GAPS)}{json.dumps(key)}:" * isinstance(data, dict) for key in data]
        values = data.values() if isinstance(data, dict) else data
        items = [key + commented(draw, value) for key, value in zip(keys, values, strict=True)]
        last_comma = "," * (bool(items) and draw(st.booleans()))
        written = written[0] + ",".join(items) + last_comma + draw(_GAPS) + written[-1]
    return draw(_GAPS) + written + draw(_GAPS)


@given(st.data(), _DATA, _DATA)
def test_any_change_gives_the_new_data_and_keeps_every_comment(data, old, new):
    text = commented(data.draw, old)
    assert jsonc.rewritten(text, old) == text
    changed = jsonc.rewritten(text, new)
    assert json.loads(jsonc.plain(changed)) == new
    assert jsonc.comments_in(changed) == jsonc.comments_in(text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  "a": [1,2] // Mine\n}', '{\n  "a": [1,2], // Mine\n  "b": 1\n}'),
        ('{\n\t"a": [1,2],\n}', '{\n\t"a": [1,2],\n\t"b": 1,\n}'),
    ],
)
def test_an_entry_comes_and_goes_in_the_files_own_style(before, after):
    assert jsonc.rewritten(before, {"a": [1, 2], "b": 1}) == after
    assert jsonc.rewritten(after, {"a": [1, 2]}) == before
