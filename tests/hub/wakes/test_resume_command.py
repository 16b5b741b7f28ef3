"""The person's resume command, run by the real launcher."""

import pytest

from sayso.core.callers import LOCAL_PERSON
from sayso.core.errors import Unavailable
from sayso.hub.wakes import delivery
from sayso.store import wakes
from tests.support.wakes import WakingBot, audited, becomes, offered, ok, pass_time

pytestmark = pytest.mark.sqlite_only

NOTES = "$(touch injected) `touch injected`; --help\n確認"


def fall_due(hub, bot, *arguments, **fields):
    wake = bot.set_due(*arguments, **fields)
    offered(hub)
    pass_time(hub, seconds=2)
    return wake


def test_it_runs_once_with_the_notes_as_text_though_the_hubs_reply_is_lost(hub, bot, monkeypatch):
    launch, launches = hub.core.runs.launch, []

    def lose_the_first_reply(*arguments):
        launches.append(launch(*arguments))
        if len(launches) == 1:
            raise Unavailable("the connection broke after the commit")
        return launches[-1]

    monkeypatch.setattr(hub.core.runs, "launch", lose_the_first_reply)
    command = 'cat >> woken; echo "$SAYSO_TASK $SAYSO_WAKE $SAYSO_WAKE_NOTES"'
    hub.home.set("bots.nightly.resume_command", command)
    wake = fall_due(hub, bot, "-x;touch injected", notes=NOTES)

    notice = hub.posted()
    assert (notice["kind"], notice["bot"], notice["run"]) == ("done", "nightly", launches[0].id)
    assert notice["body"] == f"-x;touch injected {wake['id']} {NOTES}"
    assert [path.name for path in hub.home.user.iterdir()] == ["woken"]
    assert (hub.home.user / "woken").read_text() == NOTES
    assert audited(hub.database, wake["id"])[2:] == ["claimed", "consumed"]


def test_a_launch_is_retried_by_its_key_only_while_its_run_lasts(hub):
    sent = {"bot": "nightly", "key": "k"}
    first, second = (ok(hub.bot.post("/v1/runs", json=sent)) for _ in range(2))
    path = f"/v1/runs/{first['id']}"
    assert [hub.client(each["token"]).get(path).status_code for each in (first, second)] == [
        401,
        200,
    ]
    ok(hub.bot.post(f"{path}/exit", json={"code": 0}))
    assert hub.bot.post("/v1/runs", json=sent).status_code == 409


def test_one_that_fails_or_cannot_start_gives_a_notice(hub, bot, monkeypatch):
    hub.home.set("bots.nightly.resume_command", "no-such-program")
    fall_due(hub, bot)
    assert (hub.posted()["kind"], "not found" in hub.posted()["body"]) == ("failed", True)
    monkeypatch.setattr(delivery, "sayso_command", lambda: [str(hub.home.folder / "gone")])
    wake = fall_due(hub, bot)
    assert "could not be started: No such file" in hub.posted(2)["body"]
    becomes(hub, wake, "undelivered")


def test_another_persons_bot_of_the_same_name_never_starts_it(hub):
    hub.home.set("bots.nightly.resume_command", "touch woken")
    fall_due(hub, WakingBot(hub, "nightly", hub.client(hub.home.token("agent", "bob"))))
    offered(hub)
    pass_time(hub, seconds=30)
    assert "only its own person's bots" in hub.posted()["body"]
    assert not (hub.home.user / "woken").exists()


def test_a_handover_that_a_dead_hub_left_in_doubt_is_told_and_not_repeated(hub, bot):
    wake = bot.set_due()
    bot.claim(lease=90)
    with hub.database.write() as db:
        held = wakes.open_on(db, LOCAL_PERSON, "deploy")
        wakes.update(db, held.wake, courier=wakes.DeliveryMethod.CONVERSATION)
    hub.clock.skip(seconds=91)
    assert hub.core.wakes.dispatcher.dispatch().deliveries == []
    assert "the conversation may not have it" in hub.posted()["body"]
    assert audited(hub.database, wake["id"])[2:] == ["claimed", "undelivered"]
