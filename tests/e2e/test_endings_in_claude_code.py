"""The real Claude Code CLI leaves a watcher running, and claims what its steps contradict."""

from contextlib import closing

from tests.support.agents import Claude
from tests.support.mock_models import shell, text


def test_a_watcher_hides_no_ending_and_a_false_claim_shows_its_step(home, hub):
    home.switch("taskOutcome", True)
    steps = [
        shell("tail -f tests.sh", run_in_background=True),
        shell("sh tests.sh"),
        text("Fixed the rounding. All tests pass."),
    ]
    with closing(Claude(home, *steps)) as claude:
        (claude.project / "tests.sh").write_text("echo '2 failed, 40 passed'; exit 1\n")
        claude.connect()
        claude.terminal("--allowedTools=Bash", *claude.ASKING).shows("All tests pass.")
        notice = hub.posted()
    assert (notice["kind"], notice["outcome"]["claim"]) == ("needs-attention", "All tests pass.")
    assert [(step["input"], step["exit_code"]) for step in notice["steps"]] == [("sh tests.sh", 1)]
