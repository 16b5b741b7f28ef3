"""The real Claude Code CLI calls Sayso's MCP tools after `sayso connect`."""

from contextlib import closing

from tests.support.claude import MANUAL, Claude, output_of
from tests.support.mock_models import text, tool

SECRET = "correct-horse-battery-staple"


def test_the_model_gets_the_answer_but_never_the_secret_and_nobody_is_asked_twice(home, hub):
    key_file = home.user / "deploy.key"
    question = {"id": "db", "prompt": "Which database?", "options": ["SQLite", "PostgreSQL"]}
    steps = [
        tool("mcp__sayso__ask_person", {"title": "Choose", "questions": [question]}),
        tool("mcp__sayso__request_secret", {"title": "The deploy key", "file": str(key_file)}),
        text("That was all."),
    ]
    with closing(Claude(home, *steps)) as claude:
        claude.connect()
        process = claude.headless(*MANUAL)
        request = hub.opened()
        assert (request["bot"], request["title"]) == ("Claude Code · shop-api", "Choose")
        hub.answer(request, {"db": ["SQLite"]}, note="Keep it small.")
        assert hub.answer(hub.opened(2), {"secret": [SECRET]}).status_code == 200
        assert "That was all." in output_of(process)
        assert claude.model.saw("Keep it small.")
        assert claude.model.saw("written_to")
        assert not claude.model.saw(SECRET)
    assert key_file.read_text() == SECRET
    assert request["run"] == hub.posted()["run"]  # The same run that the hooks report.
