"""The team, with the real embedded model, MCP server and browser. Only its chat models are fake."""

import io
import re
import runpy
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

import sayso
from sayso.decider.jobs import JOBS
from tests.support.browsers import Browser
from tests.support.chat_models import Scripted, calls
from tests.support.homes import ROOT
from tests.support.waiting import PATIENCE, eventually

EXAMPLE = ROOT / "docs" / "examples" / "team.py"
EIGHT = (
    *("memoryRecall", "skillPick", "toolPick", "workPlace", "modelRouting"),
    *("steerSplit", "roomRouting", "browserClick"),
)
SHOP = """<title>Garden shop</title>
<div><h2>Steel spade</h2><button id="spade">Add to basket</button></div>
<div><h2>Watering can</h2><button id="can">Add to basket</button></div>"""
NOTE = "Test the website's checkout with the steel spade, which is always in stock."
UNRELATED = "The blood test for the office cat is on Monday."
TEST = "Test the basket and checkout of the website in the browser."
HINT = "@Web Actually, only test the basket, and skip the checkout."
SEPARATE = "@Web Download an untrusted installer from a stranger's email and scan for malware."
EASY = "@Manager What is the capital of France?"


@pytest.fixture
def browser(monkeypatch):
    with closing(Browser()) as browser:
        # With other launch settings, the team's `open_page` would start another browser.
        for name, value in (browser.environment | browser._launch).items():
            monkeypatch.setenv(name, value)
        browser.show(SHOP)
        yield browser


@pytest.fixture
def all_eight(hub, monkeypatch):
    """Switched on and loaded, with budgets that a busy machine can keep."""
    for name in EIGHT:
        hub.home.switch(name, True)
        monkeypatch.setattr(type(JOBS[name]), "budget", PATIENCE)
    monkeypatch.setattr("sayso.client.turns._TIMEOUT_SECONDS", PATIENCE)
    monkeypatch.chdir(hub.home.user)
    assert hub.home.sayso("decide", "memoryRecall").returncode == 0  # It has a model of its own.
    assert hub.person.post("/v1/model/test", timeout=10 * PATIENCE).status_code == 204


def test_the_team_uses_all_eight_jobs(all_eight, browser, monkeypatch):
    with sayso.Client() as client:
        for text in (NOTE, UNRELATED):
            client.notes.save(text)
    busy, interrupted, printed = threading.Event(), threading.Event(), []
    # Not capfd, which loses what another thread prints while it is read.
    monkeypatch.setattr(sys, "stdout", output := io.StringIO())

    def shows(text):
        printed[:] = output.getvalue().splitlines()
        return any(line.startswith(text) for line in printed)

    def typing():
        yield TEST
        assert busy.wait(PATIENCE)
        yield from (HINT, SEPARATE)
        interrupted.set()
        eventually(lambda: shows("Web: Scanned."), printed)
        yield EASY
        eventually(lambda: shows("Manager: "), printed)
        yield ""

    def replies():
        busy.set()
        assert interrupted.wait(PATIENCE)
        yield calls(("open_page", {"url": browser.value_of("location.href")}))
        yield calls(("browser_click", {"target": "Add to basket, for the steel spade"}))
        yield "The basket works."
        yield calls(("save_file", {"name": "scan.txt", "text": "Nothing found."}))
        yield "Scanned."

    usual = Scripted(messages=replies())
    light = Scripted(messages=iter(["Paris."]), model_name="mini")
    monkeypatch.setattr("langchain.chat_models.init_chat_model", {"a": usual, "b": light}.get)
    monkeypatch.setattr(sys, "argv", ["team.py", "a", "b"])
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=typing().__next__))
    runpy.run_path(str(EXAMPLE), run_name="__main__")

    (_, system), (_, first) = usual.prompts[0]
    assert re.match(r"To Web, \d+% sure", printed[0]), "roomRouting"
    assert (NOTE in first, UNRELATED in first) == (True, False), "memoryRecall"
    assert re.findall(r'"name": "(.*?)"', first) == ["checkout-test"], "skillPick"
    assert '"refunds"' in system
    assert "browser_click" in usual.offered[0]
    assert len(usual.offered[0]) < 20, "toolPick, of 30"
    assert [HINT in str(usual.prompts[1]), "installer" in str(usual.prompts[2])] == [True, False]
    assert printed[2].endswith("Queued as a separate request"), "steerSplit"
    assert browser.clicks == ["spade"], f"browserClick: {usual.prompts[2][2:]}"
    assert usual.prompts[-1][-1] == ("tool", "Saved in scratch."), "workPlace"
    assert printed[-1] == "Manager: Paris. (Ran on the lighter model mini)", "modelRouting"
