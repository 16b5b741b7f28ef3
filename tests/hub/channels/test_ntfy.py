from datetime import timedelta

import pytest
import sqlalchemy as sa

from sayso.hub.channels import listener
from sayso.store.schema.channels import receipts
from tests.hub.channels.test_both import status
from tests.support.ntfy import NtfyPhone
from tests.support.waiting import eventually

pytestmark = pytest.mark.sqlite_only


def test_a_topic_counts_only_from_its_pairing_until_the_next(hub, ntfy):
    old = ntfy.pair(hub)
    request = hub.ask()
    invitation = hub.person.post("/v1/channels/ntfy/pairing").json()
    new = NtfyPhone(ntfy, invitation["address"])
    early = new.post(f"yes {request['id']}")
    # To a new subscriber, ntfy may hand a live message before a cached one.
    read = sa.select(receipts).filter_by(message_id=early)
    eventually(lambda: hub.database.read_once(lambda db: db.execute(read).first()), "its receipt")
    assert "Paired" in new.send(invitation["message"])
    old.post(f"yes {request['id']}")
    assert "Denied" in new.send(f"no {request['id']}")


def test_an_outage_loses_no_request_and_what_the_server_replays_is_not_read_twice(
    hub, ntfy, monkeypatch
):
    phone = ntfy.pair(hub)
    phone.send("yes z9z9z9")
    monkeypatch.setattr(listener, "_OFFSET_LIFE", timedelta())  # So that it is sent everything.
    ntfy.stop()
    request = hub.ask()
    eventually(lambda: "cannot be reached" in (status(hub, "ntfy")["trouble"] or ""))
    ntfy.start()
    phone.receive(request["id"])
    assert "Allowed" in phone.send(f"yes {request['id']}")
    assert sum("z9z9z9" in each["text"] for each in phone.letters()) == 1
    eventually(lambda: not status(hub, "ntfy")["trouble"])


def test_an_old_message_decides_nothing(hub, ntfy, skip):
    phone = ntfy.pair(hub)
    request = hub.ask(timeout="1d")
    skip(minutes=16)  # The server's clock stays behind, so all that it dates is old.
    assert "was not listening" in phone.send(f"yes {request['id']}")
    assert hub.get(request)["status"] == "open"


@pytest.mark.parametrize(
    ("review", "buttons"),
    [("x" * 800, ["Allow", "Deny"]), ("x" * 1_000, ["Deny"]), ("<>" * 100, ["Deny"])],
    ids=["fits", "long", "escaped"],
)
def test_allow_is_offered_only_for_what_reaches_android_whole(hub, ntfy, review, buttons):
    phone = ntfy.pair(hub)
    received = phone.receive(hub.ask(review=review)["id"])
    assert list(received["buttons"]) == buttons
    assert (review in received["text"]) == ("Allow" in buttons)
