"""The size of JSON is counted without parsing it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.errors import TooLarge
from sayso.core.json_limits import check_size

TEXT = st.text('"\\,[{:a')
DATA = st.recursive(
    TEXT | st.integers(),
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(TEXT, inner, min_size=1),
    max_leaves=20,
)


def values_in(data):
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return sum(1 + values_in(each) for each in inner)


@given(DATA)
def test_values_are_counted_exactly_whatever_their_strings_hold(data):
    body, count = json.dumps([data]).encode(), values_in([data])
    check_size(body, count)
    with pytest.raises(TooLarge):
        check_size(body, count - 1)
