import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.decider.clipping import encode, outgoing
from sayso.decider.wire import MAX_STATE_BYTES

texts = st.builds(
    str.__mul__, st.text(st.characters(), max_size=6), st.sampled_from([1, 900, 9_000])
)
data = st.recursive(
    texts | st.integers() | st.none(),
    lambda inner: (
        st.builds(list.__mul__, st.lists(inner, max_size=2), st.sampled_from([1, 8]))
        | st.dictionaries(texts, inner, max_size=3)
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(data, texts)
def test_any_state_is_clipped_to_fit_and_keeps_its_keys(action, task):
    sent = outgoing({"action": action, "task": task})
    assert len(encode(sent)) <= MAX_STATE_BYTES
    assert sent.keys() == {"action", "task"}


@pytest.mark.parametrize(
    "action",
    [[list(range(500))] * 100, {str(n): "x" * 40 for n in range(5_000)}, ["pwd=1 " * 3_900]],
)
def test_a_state_fits_also_when_it_is_wide_or_grows_by_masking(action):
    assert len(encode(outgoing({"action": action}))) <= MAX_STATE_BYTES


def test_a_small_state_is_sent_as_it_is():
    state = {"action": {"tool": "Bash", "input": {"command": "ls é"}}}
    assert outgoing(state) == state


def test_a_long_text_keeps_both_ends_and_its_neighbours():
    sent = outgoing({"action": "start " + "x" * 10**6 + " end", "task": "tidy"})
    assert sent["action"].startswith("start ")
    assert sent["action"].endswith(" end")
    assert len(sent["action"]) > 20_000
    assert sent["task"] == "tidy"
