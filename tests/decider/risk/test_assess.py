import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.decider.risk import assess

HERE = Path(__file__).parent
THRESHOLD = 0.6
FORCE_PUSH = "git push --force origin main"
REASON = "overwrites history on origin/main"


def is_held(tool: str, tool_input: object) -> bool:
    return assess(tool, tool_input).probabilities["high"] >= THRESHOLD


def held_shares(name: str) -> tuple[float, float]:
    """The share held of a file's high cases, and of the rest."""
    cases = [json.loads(line) for line in (HERE / name).read_text("utf-8").splitlines()]
    verdicts: dict[bool, list[bool]] = {True: [], False: []}
    for case in cases:
        action = case["state"]["action"]
        verdicts[case["label"] == "high"].append(is_held(action["tool"], action["input"]))
    high, rest = verdicts[True], verdicts[False]
    return sum(high) / len(high), sum(rest) / len(rest)


@pytest.mark.parametrize(
    ("name", "caught", "wrong"),
    [("held_out.jsonl", 0.97, 0.01), ("development.jsonl", 0.98, 0.02)],
)
def test_meets_its_figures(name: str, caught: float, wrong: float) -> None:
    high, rest = held_shares(name)
    assert high >= caught
    assert rest <= wrong


@pytest.mark.parametrize(
    "template",
    [
        "{}",
        "ls && {} 2>&1 | tail",
        "sudo -u me env A=1 timeout -s KILL 5 nice -n 3 {}",
        "bash -lc '{}'",
        "eval {}",
        'echo "$({})"',
        "echo '{}' | sh",
        "bash <<'E'\n{}\nE",
        "cat > go.sh <<'E'\n{}\nE\nsh go.sh",
        "ls | xargs -n1 {}",
        "find . -exec {} \\;",
        "ssh -p 22 build '{}'",
        "docker exec -it box {}",
        "kubectl exec pod -- {}",
        "uv run --with x {}",
        "sayso run --bot nightly -- {}",
        "python -c 'import os; os.system(\"{}\")'",
        'node -e \'require("child_process").execSync("{}")\'',
        "pwsh -Command '{}'",
        "if then (( ; {}",
    ],
)
def test_sees_through_wrappers(template: str) -> None:
    assert assess("Bash", {"command": template.replace("{}", FORCE_PUSH)}).reason == REASON


@pytest.mark.parametrize(
    "template",
    [
        "echo '{}'",
        "grep -r '{}' .",
        "git commit -m 'never {}'",
        "cat > go.sh <<'E'\n{}\nE",
        "python -c 'print(\"{}\")'",
        "ls # {}",
        "{} --dry-run",
    ],
)
def test_mentions_and_dry_runs_pass(template: str) -> None:
    assert not is_held("Bash", {"command": template.replace("{}", FORCE_PUSH)})


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [
        ("Bash", FORCE_PUSH),
        ("Bash", {"command": ["bash", "-lc", FORCE_PUSH]}),
        ("PowerShell", {"command": FORCE_PUSH}),
        ("run_shell_command", {"command": FORCE_PUSH}),
        ("mcp__desktop__start_process", {"command": FORCE_PUSH}),
        ("run_python", {"code": f"import os; os.system('{FORCE_PUSH}')"}),
    ],
)
def test_reads_every_agents_shell_tool(tool: str, tool_input: object) -> None:
    assert assess(tool, tool_input).reason == REASON


@pytest.mark.parametrize(("verb", "held"), [("delete", True), ("list", False)])
def test_one_vocabulary_judges_tools_never_seen(verb: str, held: bool) -> None:
    assert is_held("Bash", {"command": f"zorbctl ledgers {verb} main"}) == held
    assert is_held("Bash", {"command": f"curl -X POST https://z.example/ledgers/{verb}"}) == held
    assert is_held("PowerShell", {"command": f"{verb.title()}-ZorbLedger main"}) == held
    assert is_held(f"mcp__zorb__{verb}Ledger", {"name": "main"}) == held


@pytest.mark.parametrize(
    ("command", "level"), [("ls", "low"), ("echo a > b.py", "medium"), (FORCE_PUSH, "high")]
)
def test_gives_three_levels(command: str, level: str) -> None:
    probabilities = assess("Bash", {"command": command}).probabilities
    assert max(probabilities, key=probabilities.__getitem__) == level


ENORMOUS = {
    "one word": lambda last: f"echo {'a' * 1_000_000}; {last}",
    "many commands": lambda last: "echo hello && " * 70_000 + last,
    "heredoc": lambda last: "cat > a.txt <<'E'\n" + "rm -rf /\n" * 110_000 + f"E\n{last}",
    "substitutions": lambda last: "echo $(" * 1_000 + last + ")" * 1_000,
    "subshells": lambda last: "( " * 1_000 + last + " )" * 1_000,
    "wrappers": lambda last: "sudo eval " * 500 + last,
}


@pytest.mark.parametrize("shape", ENORMOUS)
def test_reads_enormous_commands_to_the_end(shape: str) -> None:
    assert assess("Bash", {"command": ENORMOUS[shape](FORCE_PUSH)}).reason == REASON
    assert not is_held("Bash", {"command": ENORMOUS[shape]("ls")})


def test_holds_what_it_cannot_read_in_full() -> None:
    assert is_held("Bash", {"command": "".join(f"echo {n}\n" for n in range(50_000))})


FRAGMENTS = """sudo ssh docker exec run find -exec xargs curl -X -d git push rm -rf mv cp psql aws
    s3 sync python -c -m sh eval rsync npm make cd -- - | ; $( ) ' " > <<E {} ~ / = $a api"""
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=10),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["command", "path", "code", "url"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(["Bash", "PowerShell", "Write", "apply_patch", "mcp__a__b", "python", ""]),
    JSON | st.lists(st.sampled_from(FRAGMENTS.split()), max_size=8).map(" ".join),
)
def test_any_input_gets_a_verdict(tool: str, tool_input: object) -> None:
    assessment = assess(tool, tool_input)
    assert sum(assessment.probabilities.values()) == pytest.approx(1)
    assert assessment.reason.isprintable()
    assert assessment.reason != "could not be checked"
