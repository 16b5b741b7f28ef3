"""The MCP tools for wakes, with the official client."""

from tests.mcp.test_server import call
from tests.support.wakes import WakingBot, ok


def test_a_model_sets_reads_clears_and_finishes(hub):
    wake = call("set_wake", at="in 20m", notes="First", task="ci", max_attempts=2)
    assert wake.structured_content["status"] == "scheduled"
    (stored,) = ok(hub.person.get("/v1/wakes"))
    hub.person.post(f"/v1/wakes/{stored['id']}/run")
    WakingBot(hub, stored["bot"]).consume()
    call("set_wake", at="15:30", notes="Second", task="ci")
    context = call("task_context", task="ci").structured_content
    assert (context["consumed"][0]["notes"], context["scheduled"]["notes"]) == ("First", "Second")
    assert call("clear_wake", task="ci").content[0].text == "The wake is cleared."
    call("finish_task", task="ci")
    refused = call("set_wake", at="in 20m", notes="Third", task="ci")
    assert (refused.is_error, "is finished" in refused.content[0].text) == (True, True)


def test_within_a_launched_run_the_wake_is_that_runs(hub, monkeypatch):
    launched = ok(hub.bot.post("/v1/runs", json={"bot": "cron", "task_name": "backup"}))
    monkeypatch.setenv("SAYSO_TOKEN", launched["token"])
    assert not call("set_wake", at="in 20m", notes="Check").is_error
    assert WakingBot(hub, "cron").context("backup")["scheduled"]["notes"] == "Check"
