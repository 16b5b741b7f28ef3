import pytest

from sayso.decider.claims import Contradiction, contradiction
from sayso.decider.testing import runs_tests

CLAIM = "All 42 tests pass."
EDIT = {"tool": "Edit", "input": "cart.py", "result": "ok", "failed": False}


def shell(command, result="", failed=False):
    return {"tool": "Bash", "input": command, "result": result, "failed": failed}


RED = shell("pytest", "2 failed, 40 passed", failed=True)
GREEN = shell("pytest", "42 passed")


@pytest.mark.parametrize(
    ("steps", "step"),
    [
        ([RED], 0),
        ([GREEN, EDIT, RED, EDIT, shell("git commit -am fix")], 2),
        ([shell("npm test 2>&1 | tail -3", "Tests: 1 failed, 8 passed")], 0),
        ([shell("cd api && go test ./...", "build constraints exclude all files", True)], 0),
        ([EDIT], None),
        ([EDIT, shell("git commit -am fix", "1 file changed")], None),
        ([shell("cat tests/test_cart.py"), EDIT, shell("ls")], None),
    ],
)
def test_a_failed_run_or_none_contradicts_the_claim(steps, step):
    found = contradiction(f"Fixed the failing test.\n\n- **{CLAIM}**", steps, is_whole=True)
    assert found == Contradiction(CLAIM, step)


@pytest.mark.parametrize(
    "steps",
    [
        [RED, EDIT, GREEN],
        [shell("cargo test", "test result: ok. 9 passed; 0 failed")],
        [shell("npm test && npm run lint", "lint: 3 problems", failed=True)],
        [RED, EDIT, shell("./scripts/verify.sh")],
        [EDIT, shell("make")],
        [EDIT, shell("git commit -am fix", "pytest....Passed")],
        [EDIT, {"tool": "Agent", "input": "finish up", "result": "done"}],
        [EDIT, {"tool": "mcp__ide__run_tests", "input": "{}", "result": "ok"}],
        [shell("git status")],
    ],
)
def test_the_claim_is_believed_if_tests_passed_or_may_have(steps):
    assert contradiction(CLAIM, steps, is_whole=True) is None


@pytest.mark.parametrize(
    "reply",
    [
        "Once the tests pass, I'll merge it.",
        "Not all tests pass yet.",
        "Do the tests pass for you?",
        "Make sure the tests pass.",
        'The ticket says "all tests pass".',
        "40 tests pass, and the 2 failures are unrelated.",
        "The tests pass a fake clock to the scheduler.",
    ],
)
def test_other_talk_of_tests_is_no_claim(reply):
    assert contradiction(reply, [EDIT, RED], is_whole=True) is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("CI=1 uv run pytest -q", True),
        (".venv/bin/python -m unittest", True),
        ("pnpm --filter api test:unit", True),
        ("npx vitest run", True),
        ("./gradlew :app:test", True),
        ("cat pytest.ini", False),
        ("pip install pytest", False),
        ("npm run build", False),
        ("test -f a.txt", False),
    ],
)
def test_a_test_run_is_known_by_its_program(command, expected):
    assert runs_tests(command) == expected
