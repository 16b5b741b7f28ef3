"""The event stream, the inbox and History."""

import itertools
import json


def events_in(response, count):
    data = (line[5:] for line in response.iter_lines() if line.startswith("data:"))
    return [json.loads(each) for each in itertools.islice(data, count)]


def found(hub, **params):
    return [row["gist"] for row in hub.person.get("/v1/history", params=params).json()]


def test_a_client_that_was_away_replays_what_it_missed_and_then_follows(hub):
    request = hub.ask()
    hub.answer(request)
    hub.notify()
    last_seen = {"Last-Event-ID": str(request["seq"])}
    with hub.person.stream("GET", "/v1/events", headers=last_seen) as response:
        hub.ask("Another?")
        events = events_in(response, 3)
    kinds = ["request.ended", "notice.posted", "request.opened"]
    assert [(event["seq"], event["kind"]) for event in events] == list(enumerate(kinds, start=2))


def test_a_replay_longer_than_a_batch_has_no_gap(hub):
    with hub.core.ledger.change() as change:
        for _ in range(450):
            change.announce("model.changed", "model", "ann")
    with hub.person.stream("GET", "/v1/events?after=0") as response:
        assert [event["seq"] for event in events_in(response, 450)] == list(range(1, 451))


def test_a_new_stream_starts_now_and_skips_other_peoples_events(hub, home):
    bobs_bot, ann = hub.client(home.token("agent", "bob")), hub.client(home.token("approver"))
    hub.ask("Before")
    with ann.stream("GET", "/v1/events") as response:
        bobs_bot.post("/v1/requests", json={"title": "Bob's"})
        hub.ask("After")
        assert events_in(response, 1)[0]["request"]["title"] == "After"


def test_bad_news_waits_until_it_is_opened_and_good_news_does_not(hub):
    def listed(after=0):
        return hub.person.get("/v1/inbox", params={"after": after}).json()["notices"]

    stuck, done = hub.notify(kind="stuck"), hub.notify()
    assert (listed(), listed(after=done["seq"])) == ([stuck, done], [stuck])
    hub.clock.skip(days=2)
    assert listed() == [stuck]
    assert hub.person.post(f"/v1/notices/{stuck['id']}/open").json()["opened_at"]
    assert listed() == []


def test_a_retried_notice_is_posted_once(hub):
    first = hub.notify(key="k")
    again = hub.bot.post("/v1/notices", json={"bot": "nightly", "body": "All done.", "key": "k"})
    assert (again.status_code, again.json()) == (200, first)


def test_a_muted_bot_still_asks(hub, home):
    home.set("bots.nightly.muted", True)
    assert [hub.ask()] == hub.waiting()


def test_history_finds_what_has_ended_by_every_word(hub):
    hub.answer(hub.ask("Die STRAßE räumen?"), "no", note="Not on Friday")
    notice = hub.notify("100% done")
    hub.ask("Still open")
    assert found(hub) == ["100% done", "Die STRAßE räumen?"]
    assert found(hub, q="RÄUMEN strasse friday denied") == ["Die STRAßE räumen?"]
    assert found(hub, q="%") == ["100% done"]
    assert found(hub, q="friday done") == []
    assert found(hub, before=notice["seq"]) == ["Die STRAßE räumen?"]
