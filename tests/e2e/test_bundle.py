"""The frozen Linux bundle. It is one test, because the build takes a minute."""

import asyncio
import json
import os
import sys
from pathlib import Path

import mcp
import pytest

from sayso.decider.language import RERANKER
from tests.support.bundles import carries_its_libraries, carries_the_agents_scripts
from tests.support.homes import ROOT, payload
from tests.support.installs import first_minute, freeze, switch_to
from tests.support.waiting import eventually


@pytest.mark.timeout(900)
def test_the_bundle_does_all_that_an_install_does(home, desktop, tmp_path):
    bundle = freeze(tmp_path)
    switch_to(home, bundle)
    with first_minute(home, desktop) as tray:
        assert Path(tray.exe()) == bundle / "sayso"
        desktop.screenshot("bundle")
        serves_mcp(home)
        connects_agents(home)
        report = home.sayso("doctor")
        assert report.returncode == 0, report.stdout
        for part in ("Tray", "Notifications", "Keyring", "Hub"):
            assert f"ok     {part}:" in report.stdout
    assert "_SAYSO_COMPLETE" in home.run("bash", "-c", "sayso --show-completion; true").stdout
    holds_a_risky_call(home, bundle)
    carries_its_libraries(lambda *words, input: home.sayso(*words, input=input, text=False).stdout)
    carries_the_agents_scripts(bundle)
    fetches_and_runs_both_models(home, tmp_path / "models")
    switch_to(home, bundle.rename(tmp_path / "the next release"))
    is_still_heard_through_the_old_settings(home)


def serves_mcp(home):
    program = mcp.StdioServerParameters(
        command="sayso", args=["mcp"], env=home.environment, cwd=home.user
    )

    async def notify():
        async with mcp.Client(program) as agent:
            return await agent.call_tool("notify_person", {"body": "Sent over MCP"})

    assert not asyncio.run(notify()).is_error
    assert "Sent over MCP" in home.sayso("history").stdout


def connects_agents(home):
    """Some of these copy files that Sayso has to find in the bundle."""
    for words in (["claude-code"], ["codex"], ["opencode"], ["gemini-cli", "--remote", "far"]):
        done = home.sayso("connect", *words, "--yes")
        assert done.returncode == 0, done.stderr


def holds_a_risky_call(home, bundle):
    done = home.run(sys.executable, ROOT / "packaging" / "bundle" / "smoke.py", bundle)
    assert done.returncode == 0, done.stderr


def fetches_and_runs_both_models(home, cache):
    """The small one is downloaded anew; the large one, if it is at hand, is only converted."""
    cache.mkdir()
    for found in Path(os.environ["HF_HUB_CACHE"]).glob(f"models--*--{RERANKER.name}"):
        (cache / found.name).symlink_to(found)

    def decide(job, **state):
        case = json.dumps({"id": "1", "state": state})
        process = home.start("sayso", "decide", job, "--force", env={"HF_HUB_CACHE": str(cache)})
        printed, complaints = process.communicate(case)
        assert json.loads(printed)["probabilities"], complaints
        return json.loads(printed)["result"]

    reply = "I could not deploy it: the server refused my key. Please add the key again."
    assert decide("taskOutcome", task="Deploy the site.", final_reply=reply) == "blocked"
    notes = ["The cat is called Miso.", "The staging database listens on port 5433."]
    assert decide("memoryRecall", query="Which port is staging on?", candidates=notes)[0] == 1


def is_still_heard_through_the_old_settings(home):
    settings = json.loads((home.user / ".claude" / "settings.json").read_text())
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    home.start("sayso", "serve", "--port", 0).stdout.readline()
    done = home.run("sh", "-c", command, input=json.dumps(payload("SessionStart")))
    assert done.returncode == 0, done.stderr
    eventually(lambda: "Claude Code: connected" in home.sayso("doctor").stdout, "the hook's word")
