"""The examples in the pages on frameworks and on a turn's start run as written."""

import os
import re
import runpy
from contextlib import closing
from unittest import mock

import pytest
from agents import set_trace_processors
from agents.testing import ScriptedModel, assistant_message, function_call
from pydantic_ai.models.test import TestModel as CallsEveryTool

from sayso.system.settings_file import SettingsFile
from tests.support.agents import Claude
from tests.support.chat_models import calls, scripted
from tests.support.frameworks import person
from tests.support.homes import ROOT
from tests.support.mock_models import shell

DEPLOY = ("deploy", {"version": "2.4"})


def example(page, heading, language="python"):
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1]
    return re.search(f"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)[1]


@pytest.fixture
def run(hub, monkeypatch, capsys):
    (project := hub.home.user / "shop-api").mkdir()
    monkeypatch.chdir(project)

    def run(page, heading, **names):
        (script := project / "example.py").write_text(example(page, heading))
        runpy.run_path(str(script), names)
        return capsys.readouterr().out

    return run


def openai_model():
    set_trace_processors([])  # The usual one uploads each run.
    return ScriptedModel([[function_call(*DEPLOY, call_id="a")], [assistant_message("Done.")]])


@pytest.mark.parametrize(
    ("heading", "model", "printed"),
    [
        ("Any function", lambda: None, "sent to team"),
        ("LangGraph", lambda: scripted(calls(DEPLOY), "Done."), "deployed 2.4"),
        ("LangChain", lambda: scripted(calls(DEPLOY), "Done."), "deployed 2.4"),
        ("OpenAI Agents SDK", openai_model, "deployed 2.4"),
        ("Pydantic AI", CallsEveryTool, "deployed"),
    ],
)
def test_an_adapter_asks_and_then_runs_its_call(hub, run, heading, model, printed):
    with person(hub, "yes"):
        assert printed in run("frameworks.md", heading, model=model())


def test_the_claude_agent_sdk_asks_once_though_claude_code_is_connected(hub, home, run):
    with (
        closing(Claude(home, shell("touch shipped"))) as claude,
        mock.patch.dict(os.environ, home.environment | claude.environment, clear=True),
        person(hub, "yes"),
    ):
        claude.connect()
        run("frameworks.md", "Claude Agent SDK")
    assert [row["bot"] for row in hub.person.get("/v1/history").json()] == ["releaser"]
    assert (claude.project / "shipped").exists()


def test_a_plan_holds_the_note(home, run):
    home.switch("memoryRecall", False)
    printed = run("turns.md", "The plan")
    assert "connect to the VPN" in printed
    assert printed.endswith("staging? ('deploy', 'ls') computer the usual model\n")


def test_notes_are_found_from_the_shell(hub, home):
    home.switch("memoryRecall", False)
    done = home.run("sh", "-ec", example("turns.md", "Notes", "sh"))
    assert ("on Tuesdays" in done.stdout, "two reviews" in done.stdout) == (True, True)


def test_the_settings_example_is_valid(home):
    home.paths.settings.write_text(example("turns.md", "Skills", "toml"))
    assert SettingsFile(home.paths.settings).current.folders.skills == ("~/skills",)
