"""Wakes through the SDK, and the examples of their page."""

import asyncio
import re
import runpy
import time
from datetime import UTC, datetime, timedelta

import pytest

import sayso
from sayso.core.errors import Conflict
from sayso.core.times import in_local_zone
from sayso.system.settings_file import SettingsFile
from tests.support.homes import ROOT
from tests.support.waiting import PATIENCE
from tests.support.wakes import WakingBot, notices, ok, pass_time


@pytest.fixture
def wakes(hub):
    with sayso.Client(bot="nightly") as client:
        yield client.wakes


@pytest.fixture
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("when", "sent"),
    [
        ("15:30", "2030-03-09T15:30:00-05:00"),
        ("9:00", "2030-03-10T09:00:00-04:00"),  # The clocks go forward that night.
        ("2030-07-01 09:00", "2030-07-01T09:00:00-04:00"),
        (datetime.fromisoformat("2030-07-01T09:00"), "2030-07-01T09:00:00-04:00"),
        ("2030-07-01T09:00Z", "2030-07-01T09:00:00+00:00"),
        ("in 20m", "in 20m"),
    ],
)
def test_a_time_with_no_zone_is_this_machines(in_new_york, when, sent):
    assert in_local_zone(when, datetime(2030, 3, 9, 17, tzinfo=UTC)) == sent


def test_a_bot_sets_waits_for_and_finishes_a_task(hub, wakes):
    with pytest.raises(sayso.InvalidInput, match="task: name one"):
        wakes.set("in 1m", "Which task?")
    for when, cause in ((timedelta(hours=-1), "in the future"), (60, "give a datetime")):
        with pytest.raises(sayso.InvalidInput, match=cause):
            wakes.set(when, "Never", task="a?b#c")
    wakes.set(timedelta(hours=1), "Cleared", task="a?b#c")
    assert wakes.wait(0) is None
    assert (wakes.clear("a?b#c").notes, wakes.clear("a?b#c")) == ("Cleared", None)

    wake = wakes.set(timedelta(milliseconds=50), "Check CI", task="a?b#c", max_attempts=2)
    assert (wakes.wait(PATIENCE).id, wakes.wait(0)) == (wake.id, None)
    assert [each.notes for each in wakes.finish("a?b#c").consumed] == ["Check CI"]


def test_in_a_run_the_task_is_the_runs_own_and_yielding_needs_a_wake(hub):
    launched = ok(hub.bot.post("/v1/runs", json={"bot": "nightly", "task_name": "deploy"}))

    async def work():
        async with sayso.AsyncClient(token=launched["token"]) as client:
            with pytest.raises(Conflict, match="no wake to yield to"):
                await client.wakes.yield_run()
            return await client.wakes.set("in 20m", "Check CI"), await client.wakes.yield_run()

    wake, run = asyncio.run(work())
    assert (wake.task, run.status, run.waiting_until) == ("deploy", "waiting", wake.at)
    assert wake.standing(wake.at - timedelta.resolution).endswith(f"{wake.at.astimezone():%H:%M}")
    assert notices(hub) == []


def test_a_claim_that_is_not_acked_comes_again_and_a_cancelled_one_cannot_be_acked(hub, wakes):
    wake = WakingBot(hub).set_due()
    assert wakes.claim(0, lease="5s").id == wake["id"]
    pass_time(hub, seconds=6)
    claimed = wakes.claim(0)
    hub.person.post(f"/v1/wakes/{wake['id']}/cancel")
    with pytest.raises(Conflict, match="was cancelled"):
        wakes.ack(claimed)


def example(language):
    page = (ROOT / "docs" / "wakes.md").read_text()
    (found,) = re.findall(f"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return found


def test_the_manuals_python_example_gets_its_notes_back(hub, capsys):
    (script := hub.home.user / "example.py").write_text(example("python").replace("20m", "0.05s"))
    runpy.run_path(str(script))
    assert capsys.readouterr().out == "release-2.4 See whether CI passed.\n"


def test_the_manuals_shell_example_leaves_its_run_waiting(hub):
    done = hub.home.run("sh", "-ec", example("sh"))
    assert (done.returncode, done.stderr) == (0, "")
    (wake,) = ok(hub.person.get("/v1/wakes"))
    assert wake["task"] == "backup"
    run = ok(hub.person.get(f"/v1/runs/{hub.event('run.ended')['subject']}"))
    assert (run["status"], run["waiting_until"]) == ("waiting", wake["at"])


def test_the_manuals_settings_give_a_bot_its_resume_command(home):
    home.paths.settings.write_text(example("toml"))
    assert SettingsFile(home.paths.settings).current.bot("nightly").resume_command
