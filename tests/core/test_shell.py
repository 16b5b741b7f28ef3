import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.core.shell import Redirect, parse
from sayso.core.shell.skim import skim_powershell


def words(source: str) -> list[list[str]]:
    return [command.words for command in parse(source).commands]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", []),
        ("ls -l # rm x", [["ls", "-l"]]),
        ("a && b || c; d &\ne", [["a"], ["b"], ["c"], ["d"], ["e"]]),
        (r"""echo 'a; b' "c \" d" e\ f g'h'""", [["echo", "a; b", 'c " d', "e f", "gh"]]),
        (r"$'\x72m' x", [["rm", "x"]]),
        ('echo "$HOME" *.py', [["echo", "$HOME", "*.py"]]),
        ("a $(b `c`)", [["a", "$(b `c`)"], ["b", "`c`"], ["c"]]),
        ("if a; then (b); else { c; }; fi", [["a"], ["b"], ["c"]]),
        ("a > out b", [["a", "b"]]),
        ("cat <<'E'\n$(a)\nE", [["cat"]]),
        ("cat <<E\n$(a)\nE", [["cat"], ["a"]]),
        ("cat <<E\n`a`\nE", [["cat"], ["a"]]),
        ("echo " + "é€" * 400, [["echo", "é€" * 400]]),
    ],
)
def test_finds_each_simple_command(source: str, expected: list[list[str]]) -> None:
    assert words(source) == expected


def test_keeps_assignments_and_redirects_apart_from_words() -> None:
    _, command = parse("cd x && A='1 2' run <in >>log 2>&1").commands
    assert command.words == ["run"]
    assert command.assignments == {"A": "1 2"}
    assert command.redirects == [Redirect("<", "in"), Redirect(">>", "log"), Redirect(">&", "1")]
    assert [redirect.writes for redirect in command.redirects] == [False, True, False]


def test_a_bare_redirect_is_a_command_of_its_own() -> None:
    first, second = parse("a; > file").commands
    assert (first.redirects, second.redirects) == ([], [Redirect(">", "file")])


@pytest.mark.parametrize("source", ["a <<'E' | b\ntext\nE", "a <<< text | b"])
def test_links_stdin_and_pipes(source: str) -> None:
    first, second = parse(source).commands
    assert (first.stdin or "").strip() == "text"
    assert (first.upstream, second.upstream) == (None, first)


def test_links_substitutions_to_their_command() -> None:
    outer, inner, after = parse("a <(b) | c").commands
    assert (outer.substitutions, after.upstream) == ([inner], outer)
    assert (outer.expands, inner.expands) == (True, False)


@pytest.mark.parametrize("source", ["a 'b; last", "a ((; last", "if a; last"])
def test_broken_syntax_is_not_clean_but_is_still_read(source: str) -> None:
    assert not parse(source).clean
    assert ["last"] in words(source)


@pytest.mark.parametrize(
    "source",
    ["a $(" * 1_000 + "last" + ")" * 1_000, "a b\n" * 250_000 + "last", "a|" * 50_000 + "last"],
    ids=["deep", "long", "piped"],
)
def test_reaches_the_end_of_enormous_input(source: str) -> None:
    assert parse(source).complete
    assert words(source)[-1] == ["last"]


def test_says_when_commands_were_left_out() -> None:
    assert not parse("".join(f"a {n}\n" for n in range(20_000))).complete


def test_windows_lines_keep_backslashes_and_open_blocks() -> None:
    script = skim_powershell(r"dir C:\a\ | % { del 'C:\b c' }")
    assert [c.words for c in script.commands] == [["dir", "C:\\a\\"], ["%"], ["del", r"C:\b c"]]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("ab $(){}<>|&;'\"`\\\n=#E\0é", max_size=40))
def test_never_raises(source: str) -> None:
    parse(source)
    skim_powershell(source)
