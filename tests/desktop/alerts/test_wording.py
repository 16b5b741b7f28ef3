import pytest

from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.desktop.alerts.wording import Choice, alert_for
from sayso.desktop.queue import Listed

WHOLE, PART = (Choice.DENY, Choice.ALLOW), (Choice.REVIEW,)
HELP = [{"id": "help", "options": ["done", "cant"]}]
HIGH = {"level": "high", "reason": "overwrites shared history"}
COMMON = {"id": "a", "seq": 1, "bot": "Codex · infra", "created_at": "2030-01-01T00:00:00Z"}


def bash(text, **more):
    return {"title": "Run a command", "action": {"tool": "Bash", "text": text, **more}}


def asked(**fields):
    kind = "help" if "questions" in fields else "approval"
    held = {"kind": kind, "digest": "d", "status": "open", "expires_at": COMMON["created_at"]}
    return alert_for(Listed(None, Request.model_validate(COMMON | held | fields), None))


@pytest.mark.parametrize(
    ("fields", "body", "choices"),
    [
        ({"title": "Deploy?"}, "Deploy?", WHOLE),
        (bash("npm test"), "npm test", WHOLE),
        (bash("ls\nrm -rf x"), "ls rm -rf x", PART),
        (bash("ls \u202ex\u200b"), "ls x", PART),
        (bash("echo 'a   b'"), "echo 'a b'", PART),
        (bash("😀" * 200), "😀" * 119 + "…", PART),
        (bash("ls", options='{"dangerouslyDisableSandbox": true}'), "ls", PART),
        (bash("ls") | {"leaves_sandbox": True}, "ls", PART),
        (bash("a.py", diff="+x"), "a.py", PART),
        (bash("ls") | {"title": "Run " * 30}, "ls", PART),
        ({"title": "```sh\nmake\n```"}, "make", PART),
        ({"title": "Go?", "review": "Read me"}, "Go?", PART),
        ({"title": "Go?", "evidence": {"outputs": [{"name": "Tests"}]}}, "Go?", PART),
        ({"title": "Sign in", "questions": HELP}, "Sign in", PART),
    ],
)
def test_allow_is_offered_only_with_the_whole_action(fields, body, choices):
    alert = asked(**fields)
    assert (alert.body.removesuffix("\n— Codex"), alert.choices) == (body, choices)


@pytest.mark.parametrize(
    ("preview", "title", "ending", "choices"),
    [
        (None, "Overwrites shared history", "", WHOLE),
        ({"branches": [{"name": "origin/main"}]}, "Erase 2 commits?", "", tuple(Choice)),
        ({"copy_status": "cannot-keep"}, "Erase 2 commits?", "\nNo copy can be kept.", WHOLE),
        ({"scripts": [{"name": "ship", "text": "git push -f"}]}, "Erase 2 commits?", "", PART),
    ],
)
def test_a_grave_request_leads_with_the_project_and_the_consequence(
    preview, title, ending, choices
):
    preview = preview and preview | {"headline": "Erase 2 commits?"}
    alert = asked(**bash("make ship"), risk=HIGH, preview=preview)
    assert (alert.title, alert.is_grave, alert.stays) == (f"▲ infra · {title}", True, True)
    assert (alert.body, alert.choices) == (f"make ship{ending}\n— Codex", choices)


@pytest.mark.parametrize(
    ("fields", "title", "body", "stays"),
    [
        ({"body": "## Dark theme is in\nMore."}, "infra · Done", "Dark theme is in", False),
        ({"body": "Long. " * 99, "question": "Apply it?"}, "infra · Asks you", "Apply it?", False),
        ({"body": "No credit.", "kind": "failed"}, "infra · Failed", "No credit.", True),
    ],
)
def test_a_notice_shows_its_point_without_markup(fields, title, body, stays):
    alert = alert_for(Listed(None, Notice.model_validate(COMMON | fields), None))
    assert (alert.title, alert.body, alert.stays) == (title, body, stays)
