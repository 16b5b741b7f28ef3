"""A credential in what a bot reports reaches no file of the hub's."""

import pytest

from tests.support.hubs import Conversation

TOKEN = "ghp_" + "b" * 36


@pytest.mark.sqlite_only
def test_a_credential_in_a_final_reply_is_not_stored(home, hub):
    reply = f"I pushed with {TOKEN}. Shall I keep {TOKEN}?"
    hub.notify(reply, task=f"Push with {TOKEN}")
    Conversation(hub).send("Stop", last_assistant_message=reply)
    run = hub.bot.post("/v1/runs", json={"bot": "nightly", "task": f"Push with {TOKEN}"}).json()
    assert hub.bot.post(f"/v1/runs/{run['id']}/exit", json={"code": 1, "output": reply}).is_success
    assert all("I pushed with [masked]" in hub.posted(nth)["body"] for nth in (1, 2, 3))
    for file in home.paths.data.glob("sayso.db*"):
        assert TOKEN.encode() not in file.read_bytes()
