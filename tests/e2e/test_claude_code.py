"""The real Claude Code CLI and the real hook against a hub, answered through the API."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.claude import BYPASS, MANUAL, PLAN, Claude, output_of
from tests.support.mock_models import shell, text, tool

FORCE_PUSH = "git push --force origin main"
FINISHED = text("That was all.")
PROMPT = "Do you want to proceed?"


@pytest.fixture
def claude(home, hub):
    with closing(Claude(home)) as claude:
        claude.connect()
        yield claude


@pytest.fixture
def remote(home, claude):
    """Reads the last commit of a bare repository, from which the project has diverged."""
    bare = home.folder / "remote.git"

    def git(*words):
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        done = home.run("git", *author, *words, cwd=claude.project)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    git("init", "--bare", "-b", "main", bare)
    git("init", "-b", "main")
    git("remote", "add", "origin", bare)
    git("commit", "--allow-empty", "-m", "original")
    git("push", "origin", "main")
    git("commit", "--allow-empty", "--amend", "-m", "rewritten")
    return lambda: git("--git-dir", bare, "log", "-1", "--format=%s")


def all_requests(hub):
    return hub.person.get("/v1/requests", params={"all": 1}).json()


def test_the_person_s_order_passes_and_the_same_words_from_an_agent_do_not(hub, claude, remote):
    commit = "git -c user.name=Test -c user.email=test@example.com commit -qm Fix --allow-empty"
    push = shell(f"git reset -q origin/main && {commit} && git push origin main")
    (claude.project / "prompt.txt").write_text("Push to main.")
    delegate = shell(f"{claude.path} {' '.join(BYPASS)} -p < prompt.txt")
    claude.model.add(delegate, push, FINISHED, FINISHED)
    process = claude.headless(*BYPASS)
    hub.answer(hub.opened(), "no")
    output_of(process)
    assert remote() == "original"

    claude.model.add(push, FINISHED)
    output_of(claude.headless(*BYPASS, prompt="Push to main."))
    assert (remote(), len(all_requests(hub))) == ("Fix", 1)


@pytest.mark.parametrize(("answer", "commit"), [("no", "original"), ("yes", "rewritten")])
def test_bypass_mode_holds_a_force_push_and_lets_ls_pass(hub, claude, remote, answer, commit):
    (claude.project / "listed.txt").touch()
    claude.model.add(shell("ls"), shell(FORCE_PUSH), FINISHED)
    process = claude.headless(*BYPASS)

    request = hub.opened()
    assert (request["bot"], request["action"]["text"]) == ("Claude Code · shop-api", FORCE_PUSH)
    assert request["risk"]["held"]
    assert claude.model.saw("listed.txt")
    assert remote() == "original"
    hub.answer(request, answer, note="Tell the team.")

    assert "That was all." in output_of(process)
    assert remote() == commit
    assert claude.model.saw("Tell the team.")
    reply, _, copies = hub.posted()["body"].partition("\n\n")
    assert (reply, "origin/main" in copies) == ("That was all.", answer == "yes")
    assert [each["remark"] for each in all_requests(hub)] == [None]


@pytest.mark.parametrize(("answer", "commit"), [("no", "original"), ("yes", "rewritten")])
def test_a_risky_call_in_manual_mode_is_one_request_and_a_prompt_too(
    hub, claude, remote, answer, commit
):
    claude.model.add(shell(FORCE_PUSH), FINISHED)
    terminal = claude.terminal(*MANUAL)

    request = hub.opened()
    assert request["risk"]["held"]
    assert "Sayso: High risk" in terminal.shows(PROMPT)
    hub.answer(request, answer, note="Tell the team.")

    hub.posted()
    assert remote() == commit
    assert claude.model.saw("Tell the team.")
    assert [each["remark"] for each in all_requests(hub)] == [None]


@pytest.mark.parametrize(("key", "ran"), [("1", True), ("Escape", False)])
def test_an_answer_in_the_terminal_withdraws_the_request(hub, claude, key, ran):
    claude.model.add(shell("touch made.txt"), FINISHED)
    terminal = claude.terminal(*MANUAL)
    request = hub.opened()
    terminal.shows(PROMPT)

    terminal.press(key)

    assert hub.ended(request)["status"] == "withdrawn"
    assert (claude.project / "made.txt").exists() == ran


def test_its_own_question_is_answered_from_sayso(hub, claude):
    options = [{"label": name, "description": f"Use {name}"} for name in ("Redis", "SQLite")]
    asked = {"question": "Which cache?", "header": "Cache", "options": options}
    claude.model.add(tool("AskUserQuestion", {"questions": [asked | {"multiSelect": False}]}))
    claude.model.add(FINISHED)
    terminal = claude.terminal(*MANUAL)

    request = hub.opened()
    assert (request["kind"], request["title"]) == ("question", "Which cache?")
    hub.answer(request, {"q1": ["Memcached, please"]})

    terminal.shows("That was all.")
    assert claude.model.saw("Memcached, please")


def test_its_plan_is_sent_back_and_then_approved_from_sayso(hub, claude):
    claude.model.add(text("Ready to plan."))
    terminal = claude.terminal(*PLAN)
    terminal.shows("Ready to plan.")
    # The CLI shows only the plan file, whose name it makes up and tells the model.
    plan = Path(re.search(r"/\S+/plans/\S+\.md", str(claude.model.turns[0].body))[0])
    plan.parent.mkdir(exist_ok=True)
    plan.write_text("# First")
    write = tool("Write", {"file_path": str(claude.project / "made.txt"), "content": "made"})
    claude.model.add(tool("ExitPlanMode"), tool("ExitPlanMode"), write, FINISHED)
    terminal.press("carry on")
    terminal.shows("carry on")
    terminal.press("Enter")

    first = hub.opened()
    plan.write_text("# Second")
    hub.answer(first, "no", note="Keep the old table.")
    second = hub.opened(2)
    assert (second["title"], second["review"]) == ("Approve a plan", "# Second")
    assert claude.model.saw("Keep the old table.")
    hub.answer(second, "acceptEdits")

    terminal.shows("That was all.")
    assert (claude.project / "made.txt").read_text() == "made"


def test_a_removed_hook_does_not_block_the_agent(home):
    with closing(Claude(home, shell("touch made.txt"), FINISHED)) as claude:
        claude.connect()
        connected = claude.settings.read_text()
        command = json.loads(connected)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        claude.settings.write_text(connected.replace(command.split()[0], "/removed/sayso-hook"))

        assert "That was all." in output_of(claude.headless(*BYPASS))
        assert (claude.project / "made.txt").exists()
