"""What the person is shown of a call."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.agents.claude_code.calls import show
from sayso.agents.diffs import unified_diff
from sayso.core.actions import ToolCall

LINES = st.lists(st.sampled_from(["a", "b", "c", "d", "", "e\x0cf"]), max_size=30)


def shown(tool, file="", **arguments):
    return show(ToolCall(tool, arguments), "/project", lambda _: file)


@pytest.mark.parametrize("between", [0, 2_000])
def test_credentials_are_masked_on_the_lines_that_an_edit_leaves_alone(between):
    token, key = "ghp_" + "a" * 36, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    kept = f"TOKEN={token}\n" + "\n" * between + f"-----BEGIN PRIVATE KEY-----\n{key}\n"
    before, after = f"A=1\n{kept}B=1\n", f"A=2\n{kept}PASSWORD=new-one\n"
    diff = shown("Write", before, file_path=".env", content=after).action.diff
    assert token not in diff
    assert key not in diff
    assert "TOKEN=[masked]\n" in diff
    assert "\n+PASSWORD=new-one\n" in diff  # What changes is what the person answers for.


def test_credentials_are_masked_in_the_context_of_a_patch():
    patch = "*** Update File: .env\n@@ SECRET=one\n TOKEN=two\n-PWD=old\n+PWD=new\n"
    masked = patch.replace("one", "[masked]").replace("two", "[masked]")
    assert shown("apply_patch", patch=patch).action.diff == masked


def test_no_argument_that_matters_is_left_out():
    action = shown("Bash", command="ls\0", timeout=5, dangerouslyDisableSandbox=True).action
    assert (action.text, action.options) == ("ls‹U+0000›", '{"dangerouslyDisableSandbox": true}')
    call = shown("mcp__shop__refund", order=7)
    assert (call.title, call.action.text) == ("Use refund of shop", '{\n  "order": 7\n}')


@pytest.mark.parametrize(
    ("file", "title"),
    [("", "Create a file"), ("old", "Write over a file"), (None, "Write over a file")],
)
def test_a_write_says_whether_it_replaces_something(file, title):
    call = shown("Write", file, file_path="a", content="new")
    assert (call.title, call.action.diff.endswith("+new\n")) == (title, True)


@pytest.mark.parametrize(("everywhere", "added"), [(False, 1), (True, 2)])
def test_an_edit_shows_each_place_that_it_changes(everywhere, added):
    edit = {"file_path": "f", "old_string": "a", "new_string": "z", "replace_all": everywhere}
    assert shown("Edit", "a\nb\na\n", **edit).action.diff.count("\n+z") == added


def test_an_edit_that_would_multiply_is_shown_once():
    edit = {"file_path": "f", "old_string": "a", "new_string": "z" * 5_000, "replace_all": True}
    action = shown("Edit", "a\n" * 5_000, **edit).action
    assert (action.diff.count("\n+z"), action.options) == (1, '{"replace_all": true}')


def test_questions_of_an_unknown_shape_are_shown_as_any_call():
    assert "Which?" in shown("AskUserQuestion", questions=[{"question": "Which?"}]).action.text


@given(LINES, LINES)
def test_a_diff_turns_the_old_text_into_the_new(old, new):
    diff = unified_diff("f", *("".join(f"{line}\n" for line in lines) for lines in (old, new)))
    patched, position = [], 0
    for line in diff.split("\n")[2:-1]:
        if hunk := re.match(r"@@ -(\d+),(\d+)", line):
            start = int(hunk[1]) - (hunk[2] != "0")
            patched, position = patched + old[position:start], start
            continue
        if line[0] != "+":
            assert old[position] == line[1:]
            position += 1
        if line[0] != "-":
            patched.append(line[1:])
    assert patched + old[position:] == new
