"""History, events and audit rows are kept for ever, unless the person sets a limit."""

from datetime import timedelta

import sqlalchemy as sa

from sayso.hub.retention import MAX_ROWS_AT_ONCE, Retention
from sayso.store.schema.journal import audit, events
from sayso.store.schema.requests import notices, requests
from tests.support.histories import fill_history
from tests.support.waiting import eventually


def stored(hub, column):
    with hub.database.read() as db:
        return set(db.scalars(sa.select(column)))


def prune_after(hub, **span):
    hub.clock.skip(**span)
    retention = Retention(hub.core.ledger, hub.core.settings)  # The hub's timer has the other.
    eventually(lambda: retention.prune() > hub.clock())


def test_nothing_is_deleted_by_default_or_while_the_settings_are_broken(hub):
    hub.answer(request := hub.ask())
    prune_after(hub, days=10_000)
    assert hub.get(request)["status"] == "answered"
    hub.home.set("general.keep_history_days", 20_000)
    prune_after(hub, hours=2)
    hub.home.paths.settings.write_text("[general\n")
    prune_after(hub, days=20_000)
    assert request["id"] in stored(hub, requests.c.id) & stored(hub, audit.c.subject)


def test_what_ended_long_ago_goes_and_what_still_waits_stays(hub):
    fill_history(hub.database, MAX_ROWS_AT_ONCE + 100, timedelta(days=1))
    evidence = {"files": [{"name": "plan.txt", "text": "Step one"}]}
    hub.answer(hub.ask(evidence=evidence))
    hub.notify()
    waiting, blocked = hub.ask(timeout="30d"), hub.notify(kind="needs-attention")
    hub.clock.skip(days=6)
    hub.answer(recent := hub.ask())
    hub.home.set("general.keep_history_days", 7)
    prune_after(hub, days=2)
    assert stored(hub, requests.c.id) == {waiting["id"], recent["id"]}
    assert stored(hub, notices.c.id) == {blocked["id"]}
    assert stored(hub, audit.c.subject) == {waiting["id"], recent["id"], blocked["id"]}
    assert stored(hub, events.c.subject) == {recent["id"]}
    assert hub.answer(waiting).status_code == 200


def test_events_go_on_from_their_last_number_after_all_have_grown_old(hub):
    hub.answer(hub.ask())
    last = hub.core.feed.last_seq()
    hub.home.set("general.keep_history_days", 1)
    prune_after(hub, days=2)
    assert stored(hub, requests.c.id) == set()
    assert hub.ask()["seq"] > last
