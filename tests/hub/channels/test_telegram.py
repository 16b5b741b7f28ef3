import threading
import time

import pytest

from sayso.core.callers import hash_token
from sayso.hub.channels import retrying
from sayso.hub.channels.dispatcher import Dispatcher
from sayso.hub.channels.listener import Listener
from tests.hub.channels.test_both import status
from tests.support.telegram import TOKEN, TelegramPhone, utf16
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def phone(hub, telegram):
    return telegram.pair(hub)


def test_only_the_paired_persons_own_words_in_their_own_chat_count(hub, telegram, phone):
    request = hub.ask()
    yes, letter = f"yes {request['id']}", phone.receive(request["id"])
    stranger = TelegramPhone(telegram, 2002)
    stranger.post(yes)
    stranger.post("/start guess")
    telegram.push(stranger.tap_on(letter, "Allow"))
    phone.post(yes, chat={"id": -5, "type": "group"})
    phone.post(yes, forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    phone.post(yes, via_bot={"id": 7, "is_bot": True, "first_name": "Other"})
    telegram.push({"edited_message": phone.message(yes)})
    telegram.drained()
    assert (hub.get(request)["status"], stranger.letters()) == ("open", [])
    assert "Allowed" in phone.send(yes)


def test_a_code_pairs_once_and_only_while_it_is_fresh(hub, telegram, skip):
    telegram.switch_on(hub.home)
    first, second = TelegramPhone(telegram, 1001), TelegramPhone(telegram, 2002)
    stale = hub.person.post("/v1/channels/telegram/pairing").json()["message"]
    eventually(lambda: telegram.polls)
    skip(minutes=16)
    second.post(stale)
    assert not status(hub, "telegram")["is_pairing"]
    code = hub.person.post("/v1/channels/telegram/pairing").json()["message"]
    assert "Paired" in first.send(code)
    second.post(code)
    telegram.drained()
    assert first.receive(hub.ask()["id"])
    assert second.letters() == []


def test_an_old_or_replayed_message_decides_nothing(hub, telegram, phone):
    request = hub.ask()
    yes, letter, now = f"yes {request['id']}", phone.receive(request["id"]), int(time.time())
    assert "was not listening" in phone.send(yes, date=now - 16 * 60)
    assert "older than the request" in phone.send(yes, date=now - 5 * 60)
    assert "was not listening" in phone.tap(letter, "Allow", is_fresh=False)
    telegram.drained()
    handled = telegram.polls[-1].offset - 1
    telegram.redeliver({"update_id": handled, "message": phone.message(yes)})
    assert "Denied" in phone.send(f"no {request['id']}")


def test_each_person_gets_and_answers_only_their_own_while_their_token_lasts(hub, telegram):
    anns_token = hub.home.token("approver", "ann")
    ann = telegram.pair(hub, hub.client(anns_token))
    bob = telegram.pair(hub, hub.client(hub.home.token("approver", "bob")), user=2002)
    bot = hub.client(hub.home.token("agent", "ann"))
    asked = bot.post("/v1/requests", json={"bot": "nightly", "title": "For Ann"}).json()
    ann.receive(asked["id"])
    assert "no such request" in bob.send(f"yes {asked['id']}")
    assert "For Ann" not in str(bob.letters())

    hub.core.tokens.revoke(hash_token(anns_token))
    ann.post(f"yes {asked['id']}")
    telegram.drained()
    assert bot.get(f"/v1/requests/{asked['id']}").json()["status"] == "open"


def test_a_reply_is_acknowledged_though_an_invitation_restarts_the_listener(
    hub, phone, monkeypatch
):
    bob, is_restarting = hub.client(hub.home.token("approver", "bob")), threading.Event()
    keep_only, carry_out = Dispatcher._keep_only, Listener._carry_out

    async def noting_restart(dispatcher, wanted):
        if any(len(pairing_ids) == 2 for _, pairing_ids in wanted):
            is_restarting.set()
        await keep_only(dispatcher, wanted)

    def inviting_meanwhile(*arguments):
        bob.post("/v1/channels/telegram/pairing")
        assert is_restarting.wait(PATIENCE)
        return carry_out(*arguments)

    monkeypatch.setattr(Dispatcher, "_keep_only", noting_restart)
    monkeypatch.setattr(Listener, "_carry_out", inviting_meanwhile)
    request = hub.ask()
    phone.receive(request["id"])
    assert "Allowed" in phone.send(f"yes {request['id']}")


def test_a_bots_words_are_all_inside_one_preformatted_block(hub, phone):
    words = "😀 <b>*[tap](https://example.com)*</b> /start @someone"
    letter = phone.receive(hub.ask(words, bot="😀")["id"])
    [block] = [each for each in letter["entities"] if each["type"] == "pre"]
    inside = utf16(letter["text"])[2 * block["offset"] :][: 2 * block["length"]]
    assert inside == utf16(f"│ 😀: {words}")
    assert letter["link_preview_options"] == {"is_disabled": True}


def test_a_refusal_shows_in_the_status_and_the_request_goes_out_afterwards(
    hub, telegram, phone, caplog
):
    telegram.blocked.add(phone.chat["id"])
    request = hub.ask()
    eventually(lambda: "blocked by the user" in (status(hub, "telegram")["trouble"] or ""))
    telegram.blocked.clear()
    phone.receive(request["id"])
    eventually(lambda: not status(hub, "telegram")["trouble"])
    assert "blocked" in caplog.text
    assert TOKEN not in caplog.text


def test_the_wait_that_telegram_asks_for_is_kept(hub, telegram, phone, monkeypatch):
    monkeypatch.setattr(retrying, "_FIRST_SECONDS", 0.01)
    telegram.retry_after, began = 1, time.monotonic()
    phone.receive(hub.ask()["id"])
    assert time.monotonic() - began >= 1
