import pytest

from sayso.core.requests import Request
from sayso.desktop.alerts.wording import Choice, alert_for

WHOLE, PART = (Choice.ALLOW, Choice.DENY), (Choice.REVIEW,)
HELP = [{"id": "help", "options": ["done", "cant"]}]


def bash(text, **more):
    return {"title": "Run", "action": {"tool": "Bash", "text": text, **more}}


@pytest.mark.parametrize(
    ("fields", "body", "choices"),
    [
        ({"title": "Deploy?"}, "Deploy?", WHOLE),
        (bash("npm test"), "Run: npm test", WHOLE),
        (bash("ls\nrm -rf x"), "Run: ls rm -rf x", PART),
        (bash("ls \u202ex\u200b"), "Run: ls x", PART),
        (bash("echo 'a   b'"), "Run: echo 'a b'", PART),
        (bash("😀" * 200), "Run: " + "😀" * 114 + "…", PART),
        (bash("ls", options='{"dangerouslyDisableSandbox": true}'), "Run: ls", PART),
        (bash("a.py", diff="+x"), "Run: a.py", PART),
        ({"title": "```sh\nmake\n```"}, "make", PART),
        ({"title": "Go?", "review": "Read me"}, "Go?", PART),
        ({"title": "Go?", "evidence": {"outputs": [{"name": "Tests"}]}}, "Go?", PART),
        ({"title": "Sign in", "questions": HELP}, "Sign in", PART),
    ],
)
def test_allow_is_offered_only_with_the_whole_action(hub, fields, body, choices):
    alert = alert_for(Request.model_validate(hub.ask(**fields)))
    assert (alert.body, alert.choices) == (body, choices)
