"""When a request goes out. Both channels share this code; Telegram's clock can be moved."""

from datetime import timedelta

import pytest

from sayso.core.reminders import gap_after
from sayso.hub.channels.outbox import Outbox
from tests.support.waiting import eventually


@pytest.fixture
def phone(hub, telegram):
    return telegram.pair(hub)


@pytest.fixture
def after(phone, hub, skip, monkeypatch):
    """Let time pass. Returns the heading of each letter that went out since the last call."""
    rounds, send_due, known = [], Outbox._send_due, [len(phone.letters())]

    async def noting(outbox, pairing_id):
        began = hub.clock()
        sleep = await send_due(outbox, pairing_id)
        rounds.append(began)
        return sleep

    def after(**span):
        skip(**span)
        now = hub.clock()
        eventually(lambda: skip() or any(began > now for began in rounds), "a round of the outbox")
        new = phone.letters()[known[-1] :]
        known.append(known[-1] + len(new))
        return [letter["text"].partition("\n")[0] for letter in new]

    monkeypatch.setattr(Outbox, "_send_due", noting)
    return after


def test_only_what_outwaits_the_delay_goes_out_and_is_repeated_with_back_off(hub, after):
    hub.home.set("phone.delay", "10m")
    hub.home.set("bots.hushed.muted", True)
    request, prompt = hub.ask(timeout="1d"), hub.ask(timeout="1d")
    hub.ask(bot="hushed", timeout="1d")
    assert after(minutes=9) == []
    hub.answer(prompt)
    assert after(minutes=1) == [f"Approval {request['id']}"]
    again = [f"Still waiting · Approval {request['id']}"]
    assert [after(minutes=minutes) for minutes in (4, 1, 9, 1)] == [[], again] * 2
    hub.answer(request)
    assert after(hours=5) == []


def test_the_gap_doubles_up_to_four_hours():
    minutes = [gap_after(alerts) / timedelta(minutes=1) for alerts in (1, 2, 3, 6, 7, 10_000)]
    assert minutes == [5, 10, 20, 160, 240, 240]


@pytest.mark.parametrize("hold", ["pause", "quiet hours"])
def test_a_pause_or_quiet_hours_delay_a_request_and_do_not_drop_it(hub, after, hold):
    now = hub.clock().astimezone()
    until = now + timedelta(hours=2)
    if hold == "pause":
        hub.person.put("/v1/pause", json={"until": until.isoformat()})
    else:
        hub.home.set("general.quiet_hours", f"{now:%H:%M}-{until:%H:%M}")
    request = hub.ask(timeout="1d")
    assert after(minutes=110) == []
    assert after(minutes=11) == [f"Approval {request['id']}"]


@pytest.mark.sqlite_only
def test_many_at_once_ring_once_and_are_repeated_in_one_letter(hub, phone, after):
    hub.home.set("phone.delay", "10m")
    asked = [hub.ask(timeout="1d")["id"] for _ in range(4)]
    assert after(minutes=10) == [f"Approval {each}" for each in asked]
    assert [each["disable_notification"] for each in phone.letters()[-4:]] == [False, *[True] * 3]
    assert after(minutes=5) == ["4 still waiting"]
    assert all(each in phone.letters()[-1]["text"] for each in asked)
