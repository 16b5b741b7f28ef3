"""Setting, replacing and clearing wakes, with their bounds and receipts."""

from datetime import datetime, timedelta, timezone

import pytest

from sayso.core.errors import Unavailable
from sayso.core.wakes import Wake
from sayso.hub.wakes import tasks
from sayso.store import journal
from tests.support.rosters import Talk
from tests.support.wakes import WakingBot, audited, ok, pass_time, refusal, stored

REFUSED = [
    ({"at": "2001-01-01T00:00:00Z"}, "at: must be in the future"),
    ({"at": "in 0s"}, "at: must be in the future"),
    ({"at": "2099-01-01T00:00:00"}, "at: needs a time zone"),
    ({"at": "2099-01-01"}, "at: needs a time zone"),
    ({"at": "9999-12-31T23:59:59-23:00"}, "at: must be before the year 3000"),
    ({"at": "0001-01-01T00:00:00+23:00"}, "at: must be in the future"),
    ({"at": "in " + "9" * 190}, "at: must be before the year 3000"),
    ({"at": "tomorrow"}, "at: write a time like"),
    ({"at": "in a while"}, "is not a duration"),
    ({"at": 1_900_000_000}, "at:"),
    ({"at": None}, "at:"),
    ({"notes": None}, "notes:"),
    ({"notes": " \n"}, "notes: must say what to do"),
    ({"notes": "x" * 10_001}, "notes: must be at most 10,000"),
    ({"max_attempts": 0}, "max_attempts:"),
    ({"max_attempts": True}, "max_attempts:"),
    ({"deadline": "2099-01-01T00:00:00"}, "deadline: needs a time zone"),
    ({"deadline": "in 10m"}, "at: must not be after the task's deadline"),
    ({"command": "touch x"}, "command"),
    ({"task": "sayso:digest"}, "reserved"),
    ({"task": "%20SAYSO:digest"}, "reserved"),
    ({"task": "a%0Ab"}, "must be printable"),
    ({"task": "x" * 201}, "task:"),
]


def test_bad_values_are_refused_with_their_cause_and_the_standing_wake_is_kept(bot):
    current = bot.set()
    for fields, cause in REFUSED:
        status, message = refusal(bot.put(**fields))
        assert (status, cause in message) == (422, True), (fields, message)
    context = bot.context()
    assert (context["scheduled"], context["deadline"]) == (current, None)


def test_a_time_is_kept_whatever_its_zone_and_is_not_due_before_then(hub, bot):
    at = (hub.clock() + timedelta(hours=1)).astimezone(timezone(timedelta(hours=-9, minutes=-30)))
    wake = bot.set("夜間 100%25", at=at.isoformat(), notes="  确认 CI\n")
    assert datetime.fromisoformat(stored(hub, wake)["at"]) == at
    pass_time(hub, minutes=59)
    assert bot.claim() is None
    pass_time(hub, minutes=1)
    claimed = bot.claim()
    assert (claimed["task"], claimed["notes"]) == ("夜間 100%", "  确认 CI\n")


def test_a_far_time_is_kept_to_the_microsecond_and_shown_with_its_year(bot):
    wake = Wake.model_validate(bot.set(at="2999-06-15T12:00:00.000001Z"))
    assert wake.at.isoformat() == "2999-06-15T12:00:00.000001+00:00"
    assert " Jun 2999 " in wake.standing()


def test_a_conversation_is_the_task_of_its_own_bot_before_it_sets_any_wake(hub, bot):
    claude = Talk(hub).prompt()
    assert refusal(bot.put(claude.run))[0] == 403
    assert WakingBot(hub, claude.bot).set(claude.run)["bot"] == claude.bot


def test_a_task_is_its_bots_alone_and_takes_no_wake_once_finished(hub, bot):
    other, wake = WakingBot(hub, "other"), bot.set_due()
    for response in (other.put(), other.clear(), other.finish(), other.yield_run()):
        assert refusal(response) == (
            403,
            "task 'deploy' belongs to the bot 'nightly', not to 'other'",
        )
    assert other.call("GET", "/v1/tasks/deploy").status_code == 403
    assert (other.claim(), ok(other.call("GET", "/v1/wakes"))) == (None, [])
    stranger = WakingBot(hub, "nightly", hub.client(hub.home.token("agent", "bob")))
    assert (stranger.claim(), stranger.context()["scheduled"]) == (None, None)
    assert (other.ack(wake).status_code, stranger.ack(wake).status_code) == (404, 404)

    assert ok(bot.finish())["finished_at"] == ok(bot.finish())["finished_at"]
    assert refusal(bot.put()) == (409, "task 'deploy' is finished; give new work a new name")
    assert bot.claim() is None


def test_what_was_replaced_cleared_cancelled_or_given_away_never_fires(hub, bot):
    replaced, cleared, cancelled, given = map(bot.set, "abcd")
    kept = bot.set("a", at="in 1h", notes="The second")
    assert (bot.clear("b").status_code, bot.clear("b").status_code) == (200, 204)
    ok(hub.person.post(f"/v1/wakes/{cancelled['id']}/cancel"))
    assert ok(hub.person.post("/v1/tasks/d/give", json={"bot": "heir"}))["bot"] == "heir"
    heir = WakingBot(hub, "heir")
    pass_time(hub, hours=2)

    assert (bot.consume()["id"], bot.claim(), heir.claim()) == (kept["id"], None, None)
    ended = [stored(hub, wake)["status"] for wake in (replaced, cleared, cancelled, given)]
    assert ended == ["replaced", "cleared", "cancelled", "cancelled"]
    assert refusal(hub.person.post(f"/v1/wakes/{given['id']}/run"))[0] == 409
    assert (bot.put("d").status_code, heir.put("d").status_code) == (403, 200)


def test_a_retry_never_arms_a_wake_again(hub, bot):
    first = bot.set(key="k1")
    assert bot.set(key="k1") == first
    assert bot.put(key="k1", notes="Other").status_code == 409
    bot.clear()
    assert bot.set(key="k1")["status"] == "cleared"

    sent = {"key": "k2", "at": (hub.clock() + timedelta(minutes=1)).isoformat()}
    second = bot.set(**sent)
    pass_time(hub, minutes=2)
    bot.consume()
    bot.finish()
    again = bot.set(**sent)  # Though its time has passed, and its task is finished.
    assert (again["id"], again["status"], bot.claim()) == (second["id"], "consumed", None)
    assert audited(hub.database, first["id"]) == ["scheduled", "cleared"]
    assert audited(hub.database, second["id"]) == ["scheduled", "claimed", "consumed"]


def test_a_wake_its_audit_row_and_its_receipt_are_stored_together_or_not_at_all(hub, bot):
    current, add_audit = bot.set(), journal.add_audit

    def fail_for_the_new(db, rows):
        if any(row.subject != current["id"] for row in rows):
            raise Unavailable("its disk is full")
        add_audit(db, rows)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal, "add_audit", fail_for_the_new)
        assert bot.put(key="k", notes="Lost").status_code == 503
    assert ok(hub.person.get("/v1/wakes", params={"all": 1})) == [current]
    assert audited(hub.database, current["id"]) == ["scheduled"]
    assert bot.set(key="k", notes="Other")["status"] == "scheduled"


def test_attempts_count_across_re_arming_and_their_bound_only_tightens(bot):
    bot.set(max_attempts=2)
    assert bot.set_due(notes="First", max_attempts=9)["attempt"] == 1  # The replaced one is free.
    claimed = bot.claim()
    second = bot.set_due(notes="Second")  # To re-arm a claimed wake is to consume it.
    assert (second["attempt"], second["max_attempts"]) == (2, 2)
    assert ok(bot.ack(claimed))["status"] == "consumed"
    context = bot.context()
    assert (context["consumed"][0]["notes"], context["scheduled"]["notes"]) == ("First", "Second")
    bot.consume()
    assert refusal(bot.put(max_attempts=9)) == (409, "task 'deploy' has used up its 2 attempts")
    assert [each["notes"] for each in bot.context()["consumed"]] == ["First", "Second"]


def test_the_deadline_holds_across_re_arming_and_ends_a_late_wake_with_a_notice(hub, bot):
    deadline = bot.set(deadline="in 1h")["deadline"]
    assert bot.put(at="in 2h", deadline="in 3h").status_code == 422
    wake = bot.set(at="in 50m", deadline="in 3h")
    assert wake["deadline"] == deadline
    pass_time(hub, hours=2)
    assert bot.claim() is None
    assert "deadline passed" in hub.posted()["body"]
    assert stored(hub, wake)["status"] == "expired"
    assert bot.put().status_code == 422


def test_a_bots_open_wakes_are_limited_but_each_can_be_replaced(hub, bot, monkeypatch):
    monkeypatch.setattr(tasks, "MAX_OPEN_WAKES", 2)
    for task in "aba":
        bot.set(task)
    assert refusal(bot.put("c")) == (409, "a bot can have at most 2 open wakes")
    assert WakingBot(hub, "other").put("c").status_code == 200
