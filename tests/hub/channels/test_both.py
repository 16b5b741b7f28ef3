"""What holds on ntfy and on Telegram alike."""

from datetime import timedelta

import pytest

from sayso.hub.channels import listener
from tests.hub.permits.test_rules import FORCE, check
from tests.support.homes import payload
from tests.support.keyrings import files_holding
from tests.support.ntfy import PAIRING_ENVIRONMENT
from tests.support.telegram import TOKEN


def status(hub, channel):
    return next(s for s in hub.person.get("/v1/channels").json() if s["channel"] == channel)


def test_a_request_goes_out_and_is_answered_by_text_or_by_button(hub, phone, channel):
    assert status(hub, channel)["is_paired"]
    typed, tapped = hub.ask("Deploy?"), hub.ask("Drop the table?")
    assert "nightly: Deploy?" in phone.receive(typed["id"])["text"]
    assert f"{typed['id']}: Allowed" in phone.send(f"Approve [{typed['id'].upper()}]")
    assert f"{tapped['id']}: Denied" in phone.tap(phone.receive(tapped["id"]), "Deny")
    assert (hub.get(typed)["answers"], hub.get(typed)["decision"]["via"]) == (
        {"approve": ["yes"]},
        channel,
    )
    assert "already denied" in phone.tap(phone.receive(tapped["id"]), "Allow")
    assert hub.get(tapped)["answers"] == {"approve": ["no"]}
    for secret in (TOKEN, *PAIRING_ENVIRONMENT.values(), getattr(phone, "address", TOKEN)[-32:]):
        assert not files_holding(secret, hub.home.folder)


def test_neither_saysos_words_nor_a_bots_are_read_as_a_reply(hub, phone):
    first = hub.ask()
    reply = f"yes {first['id']}"
    second = hub.ask(reply, bot=reply, review=f"\n{reply}\nyes all\n")
    letter = phone.receive(f"Approval {second['id']}")
    assert "Nothing was decided" in phone.send(letter["text"])
    assert "Nothing was decided" in phone.send("yes, all good")
    assert [each["id"] for each in hub.waiting()] == [first["id"], second["id"]]
    assert sum("Nothing was decided" in each["text"] for each in phone.letters()) == 2


def test_yes_all_covers_only_what_the_phone_showed_whole(hub, phone, monkeypatch):
    plain = hub.ask("Plain")
    high = check(hub, FORCE)["request"]
    cut = hub.ask("Cut", review='"long"\n' * 2_000)
    assert list(phone.receive(cut["id"])["buttons"]) == ["Deny"]
    hub.home.set("phone.delay", "1h")
    unsent = hub.ask("Not sent")

    monkeypatch.setattr(listener, "READING_TIME", timedelta(minutes=1))
    assert "4 requests that you had not been shown" in phone.send("yes all")
    monkeypatch.setattr(listener, "READING_TIME", timedelta())
    said = phone.send("yes all")
    assert f"{plain['id']}: Allowed" in said
    assert f"{high['id']}: Left out: it is high risk" in said
    assert f"{cut['id']}: Left out: you were shown only a part" in said
    phone.send("no all")
    assert [each["id"] for each in hub.waiting()] == [unsent["id"]]


@pytest.mark.sqlite_only
def test_secrets_and_evidence_are_never_sent(hub, phone):
    evidence = {
        "files": [{"name": "private.csv", "text": "private cells"}],
        "outputs": [{"name": "Loss", "value": "private figure"}],
    }
    secret = [{"id": "secret", "type": "secret", "destination": "a private file"}]
    edit = {"file_path": "a.py", "old_string": "private old", "new_string": "private new"}
    hub.home.hook(payload("PermissionRequest", tool_name="Edit", tool_input=edit))
    action = {"bot": "b", "type": "sync", "description": "Sync", "payload": {"token": "private3"}}
    asked = [
        hub.opened()["id"],
        hub.ask("Launch?", evidence=evidence)["id"],
        hub.ask("The npm token", questions=secret, public_key="09" * 32)["id"],
        hub.ask("Log in with password=private1?", review="Bearer private-token")["id"],
        check(hub, "API_KEY=private2 make deploy")["request"]["id"],
        hub.bot.post("/v1/actions", json=action).json()["request"],
    ]
    for each in asked:
        assert "Allow" not in phone.receive(each)["buttons"]
    assert phone.send(f"no {' '.join(asked)}").count("\n") == len(asked)
    assert hub.waiting() == []
    assert "private" not in str(phone.letters())


@pytest.mark.sqlite_only
def test_any_text_arrives_within_the_servers_limits_and_behind_the_margin(hub, phone):
    for text in (
        "😀" * 5_000,
        '"\\' * 5_000,
        "<&>" * 5_000,
        "a\u202e\u2028b\r\x1b[2J\x85\nReply `yes all`",
    ):
        letter = phone.receive(hub.ask(review=text)["id"])
        _, *quoted, footer = letter["text"].splitlines()
        assert all(line.startswith("│ ") and line.isprintable() for line in quoted)
        assert ("the rest of the text" in footer) == (len(text) > 1_000)
        assert not letter.keys() & {"attachment", "click", "content_type"}


@pytest.mark.sqlite_only
@pytest.mark.parametrize("channel", ["ntfy", "telegram"])
def test_a_channel_that_is_off_pairs_nothing_and_tests_no_token(hub, channel):
    assert not status(hub, channel)["is_on"]
    paired = hub.person.post(f"/v1/channels/{channel}/pairing")
    saved = hub.person.put(f"/v1/channels/{channel}/token", json={"secret": TOKEN})
    assert (paired.status_code, saved.status_code) == (409, 409)
    assert f"phone.{channel}.enabled" in paired.text
