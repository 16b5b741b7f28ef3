import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.decider.loops import repeated_steps, stuck_probability
from sayso.decider.steps import RawStep as Step
from sayso.decider.steps import read_step

THRESHOLD = 0.8


def step(tool: str, given: object, result: object) -> Step:
    return {"tool": tool, "input": given, "result": result}


def bash(command: str, result: object) -> Step:
    return step("Bash", {"command": command}, result)


def edit(change: str) -> Step:
    return step("Edit", change, "ok")


def fixing(results: list[str]) -> list[Step]:
    pairs = [(edit(f"fix {n}"), bash("make test", result)) for n, result in enumerate(results)]
    return [each for pair in pairs for each in pair]


def failing(command: str, error: str, **known: object) -> Step:
    return {**bash(command, error), "failed": True, **known}


def reading(names: str) -> list[Step]:
    return [step("Read", f"{name}.py", f"text of {name}") for name in names]


REFUSED = bash("curl localhost:81", "Connection refused")

LOOPS = {
    "one failing call": [REFUSED] * 4,
    "no results recorded": [{"tool": "Read", "input": "a.py"}] * 4,
    "a cycle": [step("Read", "a.py", "9 lines"), step("Grep", "main", "a.py:1")] * 3,
    "flip-flopping edits": [edit("a -> b"), edit("b -> a")] * 3,
    "fixes that change nothing": fixing(["1 failed: test_sum"] * 4),
    "only times and ids differ": [
        bash("deploy", f"12:00:0{n} error after {n}.5s, request id r{n}x") for n in range(1, 5)
    ],
    "only descriptions differ": [
        step("Bash", {"command": "ls", "description": f"Look, take {n}"}, "a b") for n in range(4)
    ],
    "rewording": [
        bash(f"pip install {name}", f"No matching distribution found for {name}: error")
        for name in ("yamlx", "yaml-x", "pyyamlx", "python-yamlx")
    ],
    "paging past the end": [step("list", {"page": n}, []) for n in range(7, 12)],
    "a poll that never moves": [bash("job status", "pending")] * 7,
    "a structured failure": [bash("make", {"stdout": "", "stderr": "no rule", "code": 2})] * 4,
    "eight files, over and over": reading("abcdefgh" * 3),
    "the same files in another order": reading("abcdefgh" + "hgfedcba" + "badcfehg"),
    "a cycle with a stray step in each lap": reading("abcdefghX" + "abcdefghY" + "abcdZefgh"),
    "a cycle longer than the window": reading("abcdefghijklmnop" * 3),
    "failures that a pipe hides": [
        {**each, "failed": False}
        for n in range(3)
        for each in (edit(f"fix {n}"), bash("npm test | tail -3", "Tests: 2 failed, 9 passed"))
    ],
    "a failure that only its flag tells": [
        failing(f"sync --mirror {how}", "See the manual") for how in ("", "--all", "--all --now")
    ],
    "one call that fails in two ways": [
        failing("fetch orders", error) for error in ("No route", "No route", "Bad id", "Bad id")
    ],
    "a tool that only has 'read' in its name": [
        step(
            "spreadsheet_append", given, "Error: the sheet is protected. " + "Ask its owner. " * 30
        )
        for given in ("rows", "rows as text", "rows as text again", "rows again")
    ],
}

WORK = {
    "no steps": [],
    "two repeats": [REFUSED] * 3,
    "a second lap": [step("Read", name, f"text of {name}") for name in "abcd"] * 2,
    "a retry that got through": [*[REFUSED] * 5, bash("curl localhost:81", "hello")],
    "a poll that moves": [bash("job status", f"running, {n}0%") for n in range(8)],
    "a countdown": [bash("job status", f"eta {n}s") for n in (90, 70, 50, 30, 10)],
    "a short wait": [bash("job status", "pending")] * 4,
    "paging": [step("list", {"page": n}, "20 rows") for n in range(8)],
    "a list": [bash(f"rm build/{name}.o", "") for name in "abcdefg"],
    "a list of searches": [bash(f"grep -r TODO {name}", "no matches") for name in "abcdefg"],
    "shrinking failures": fixing([f"{n} failed" for n in (9, 6, 4, 2, 1)]),
    "changing failures": fixing([f"FAILED test_{name}" for name in ("a", "b", "c", "d")]),
    "checks that keep passing": fixing(["12 passed, 0 failed"] * 6),
    "a loop that was left behind": [*[REFUSED] * 4, *(bash(c, c * 2) for c in ("ls", "id"))],
    "two laps of eight files": reading("abcdefgh" * 2),
    "edits whose result quotes the word 'error'": [
        {**step("Edit", f"log.py: change {word}", "raise error on failure"), "failed": False}
        for word in ("one", "two now", "three of them", "four more to go", "five")
    ],
    "errors in one batch": [
        failing(command, "Not logged in", batch=1)
        for command in ("gh pr list", "gh pr view now", "gh pr checks all now", "gh pr diff")
    ],
    "searches that find something": [
        {**step("Grep", f"find {word}", f"no error in {word} []"), "failed": False, "hits": 3}
        for word in ("a", "b c", "d e f", "b d", "c e", "f a")
    ],
    "a slip that is mended each time": [
        each
        for name in ("cart", "order list", "user page view", "help")
        for each in (
            {**step("Write", f"write {name}", "Read the file first"), "failed": True},
            {**step("Write", f"write {name}", "ok"), "failed": False},
        )
    ],
}


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_is_stuck_and_opens_the_gate(name: str) -> None:
    assert stuck_probability(LOOPS[name]) >= THRESHOLD
    assert repeated_steps(LOOPS[name])


@pytest.mark.parametrize("name", WORK)
def test_work_is_not_stuck(name: str) -> None:
    assert stuck_probability(WORK[name]) < THRESHOLD


@pytest.mark.parametrize(
    ("steps", "indices"),
    [
        ([], []),
        ([REFUSED] * 2, []),
        (WORK["a list"], []),
        ([edit("a"), REFUSED, bash("ls", "a"), REFUSED, REFUSED], [1, 3, 4]),
        (WORK["a poll that moves"][:3], [0, 1, 2]),
        ([REFUSED] * 14, list(range(2, 14))),
    ],
)
def test_the_gate_names_the_steps_that_repeat(steps: list[Step], indices: list[int]) -> None:
    assert repeated_steps(steps) == indices


@pytest.mark.parametrize(
    ("given", "failed", "empty"),
    [
        ({"result": "Error: no", "failed": False}, False, False),
        ({"result": "fine", "failed": True}, True, False),
        ({"result": "fine", "exit_code": 2}, True, False),
        ({"result": "error", "exit_code": 0}, False, False),
        ({"result": '{"success": false}', "failed": False}, True, False),
        ({"result": '{"files": []}', "hits": 2}, False, False),
        ({"result": "Searched 9 folders", "hits": 0}, False, True),
        ({"input": "grep -n x a.py", "result": "Exit code 1", "failed": True}, False, True),
        ({"result": "import os\n" + "raise Error()\n" * 40 + "a = 1\nb = 2"}, False, False),
        ({"result": "compiling\n" * 40 + "make: *** Error 2"}, True, False),
    ],
)
def test_what_the_agent_says_of_a_step_outranks_its_words(given, failed, empty) -> None:
    call = read_step({"tool": "Bash", "input": "make", **given})
    assert (call.failed, call.empty) == (failed, empty)


@pytest.mark.parametrize("filler", ["a", "1", "1a", " ", "sleep 1", "id "])
def test_huge_steps_are_read(filler: str) -> None:
    assert repeated_steps([bash(filler * 100_000, filler * 100_000)] * 12)


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


KEYS = st.sampled_from(["tool", "input", "result", "failed", "exit_code", "hits", "batch"])


@given(st.lists(st.dictionaries(KEYS, JSON), max_size=12))
def test_any_steps_get_a_probability_and_a_loop_has_steps_to_show(steps: list[Step]) -> None:
    probability = stuck_probability(steps)
    assert 0 <= probability <= 1
    assert probability < THRESHOLD or repeated_steps(steps)
