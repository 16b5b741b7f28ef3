"""Listing, expiring and revoking tokens."""

import json
from datetime import timedelta

import httpx
import pytest

from sayso.core.callers import Role, hash_token
from sayso.core.errors import NotFound, Unavailable
from sayso.hub.access.admission import Admission
from tests.support.homes import reply_of
from tests.support.hubs import Conversation, long_poll


def id_of(token):
    return hash_token(token)[:10]


def test_the_command_lists_tokens_and_ends_a_revoked_ones_stream(hub, home):
    token = home.sayso("token", "create", "bob", "--role", "approver", "--expires", "90d").stdout
    bob = hub.client(token := token.strip())
    with bob.stream("GET", "/v1/events", timeout=20) as events:  # Less than a heartbeat.
        assert "revoked" in home.sayso("token", "revoke", id_of(token)).stdout
        assert ": ended: this token was revoked" in events.read().decode()
    assert "was revoked" in bob.get("/v1/inbox").text
    listed = home.sayso("token", "list", "--json").stdout
    assert token not in listed
    *others, last = json.loads(listed)
    assert last.items() >= {"id": id_of(token), "name": "bob", "status": "revoked"}.items()
    assert last["expires_at"] > last["revoked_at"]
    assert {each["status"] for each in others} == {"valid"}


@pytest.mark.parametrize("how", ["revoked", "expiry set", "expires"])
def test_a_long_poll_ends_with_its_token_and_its_request_stays(hub, how):
    tokens = hub.core.tokens
    token = tokens.create("ann", Role.AGENT, timedelta(hours=1))
    bot = hub.client(token)
    request = bot.post("/v1/requests", json={"title": "Go?", "timeout": "1d"}).json()
    if how == "expires":
        hub.clock.skip(seconds=3_598)
    with long_poll(hub, request, bot) as waiting:
        if how == "revoked":
            tokens.revoke(id_of(token))
        elif how == "expiry set":
            tokens.expire(id_of(token), timedelta(seconds=0.1))
        assert waiting.result().status_code == 401
    assert bot.get(f"/v1/requests/{request['id']}").status_code == 401
    assert hub.waiting() == [request]


def test_a_call_that_was_held_is_denied_when_its_token_is_revoked(hub, home):
    hook = Conversation(hub).start("PreToolUse", "rm -rf ~", permission_mode="bypassPermissions")
    hub.opened()
    hub.core.tokens.revoke(id_of(home.paths.agent_token.read_text()))
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_revoked_token_is_not_let_in_from_memory(hub, monkeypatch):
    def unreadable(*_):
        raise Unavailable("the database is away")

    token = hub.core.tokens.create("ann", Role.AGENT)
    bot = hub.client(token)
    assert bot.post("/v1/requests", json={"title": "Go?"}).is_success
    monkeypatch.setattr(Admission, "_in_thread", unreadable)
    assert bot.post("/v1/requests", json={"title": "Still?"}).is_success

    hub.core.tokens.revoke(id_of(token))
    assert bot.post("/v1/requests", json={"title": "Again?"}).status_code == 503


def test_only_a_whole_id_names_a_token(hub):
    for typed in ("", id_of(hub.approver_token)[:4], "%" * 10, "\0" * 10, "0" * 10):
        with pytest.raises(NotFound, match="token list"):
            hub.core.tokens.revoke(typed)


@pytest.mark.sqlite_only
def test_a_revoked_local_token_is_replaced_at_the_next_start(served, home):
    revoked = home.paths.agent_token.read_text()
    assert home.sayso("token", "revoke", id_of(revoked)).returncode == 0
    served.stop()
    served.start()
    renewed = served.client(home.paths.agent_token.read_text())
    statuses = [each.post("/v1/requests", json={"title": "a"}) for each in (served.bot, renewed)]
    assert [each.status_code for each in statuses] == [401, 201]


@pytest.mark.sqlite_only
def test_a_tray_that_joins_a_headless_sayso_leaves_the_terminal_its_token(home):
    terminal = home.start("sayso")
    url = terminal.stdout.readline().split()[-1].rstrip(".")
    assert "already runs" in home.sayso("serve", "--for-tray", input="sayso_tray\n").stderr
    with httpx.Client(base_url=url, headers={"Authorization": "Bearer sayso_tray"}) as tray:
        request = tray.post("/v1/requests", json={"title": "Go?"}).json()
        terminal.stdin.write(f"{request['id']} yes\n")
        terminal.stdin.flush()
        ended = tray.get(f"/v1/requests/{request['id']}?wait=20", timeout=30)
        assert ended.json()["status"] == "answered"
