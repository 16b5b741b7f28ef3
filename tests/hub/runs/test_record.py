"""What the record of a run holds, and when it is written."""

import os
import socket
import subprocess
from contextlib import closing, suppress

import pytest
import sqlalchemy as sa

from sayso.core.bots.dialogue import MAX_DIALOGUE_CHARS, extended
from sayso.core.bots.record import RunRecord
from sayso.hub.runs.liveness import is_running, process_of
from sayso.store.database import Database
from tests.support.homes import payload
from tests.support.rosters import Talk, detail, live, tell

TOKEN = "ghp_" + "a1B2" * 9


def said(hub):
    return [(each["by"], each["text"]) for each in detail(hub)["dialogue"]]


def test_it_holds_only_the_persons_words_as_theirs(hub):
    talk = Talk(hub).prompt("Fix the tax")
    talk.send("PostToolUse-AskUserQuestion")
    tell(hub, "Use the new rates")
    tell(hub, "Push it", bot="helper")
    talk.step("ls")
    talk.send("Stop", last_assistant_message=f"Fixed, with {TOKEN}.")
    talk.send("UserPromptSubmit-task-finished")
    *earlier, (by, reply) = said(hub)
    assert earlier == [
        ("person", "Fix the tax"),
        ("agent", "Which database?"),
        ("person", "Postgres"),
        ("person", "Use the new rates"),
    ]
    assert (by, reply[:11]) == ("agent", "Fixed, with")
    assert TOKEN not in reply


def test_a_long_conversation_keeps_its_end():
    dialogue = ()
    for nth in range(200):
        dialogue = extended(dialogue, "person", f"{nth} " + "word " * 3_000)
    assert dialogue[-1].text.startswith("199 ")
    assert sum(len(each.text) for each in dialogue) <= MAX_DIALOGUE_CHARS


def test_steps_have_their_outcome_and_batch_and_edits_name_their_files(hub):
    talk = Talk(hub).prompt()
    talk.step("make", error="Exit code 2")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "/a/tax.py"}, "tool_use_id": "edit"}
    talk.send("PostToolUse", **edit)
    first = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "call-1"}
    talk.send("PostToolBatch", tool_calls=[first, edit])
    talk.step("ls")
    shown = detail(hub)
    assert [(step["status"], step["batch"]) for step in shown["steps"]] == [
        ("failed", "call-1"),
        ("ok", "call-1"),
        ("ok", None),
    ]
    assert shown["changed_files"] == ["/a/tax.py"]


def test_the_project_and_branch_follow_the_disk(hub, home):
    (folder := home.user / "shop" / "api").mkdir(parents=True)

    def where():
        sent = payload("UserPromptSubmit", session_id="run", cwd=str(folder))
        hub.bot.post("/v1/hooks/claude-code", json=sent)
        return tuple(live(hub)["run"][key] for key in ("bot", "branch"))

    assert where() == ("Claude Code · api", None)
    subprocess.run(["git", "init", "-q", "-b", "taxes", folder.parent], check=True)
    assert where() == ("Claude Code · shop", "taxes")


def test_a_later_process_with_the_same_id_is_not_the_agent(hub):
    now, process = hub.clock(), process_of(os.getpid())
    record = RunRecord(run="run", bot="bot", since=now, heard_at=now, process=process)
    before_reboot = process.model_copy(update={"started": process.started - 3_600})
    assert is_running(record) is True
    assert is_running(record.replace(process=before_reboot)) is False


def test_many_steps_share_a_commit(hub, monkeypatch):
    monkeypatch.setattr("sayso.hub.runs.records.MAX_DELAY_SECONDS", 3_600)
    talk, commits = Talk(hub).prompt(), []
    hub.core.ledger.bus.subscribe("conversation", lambda: commits.append(1))
    for nth in range(10):
        call = {"tool_input": {"command": f"cat {nth}"}, "tool_use_id": f"call-{nth}"}
        talk.post("PreToolUse", **call)
        talk.post("PostToolUse", **call)
    assert commits == []
    assert detail(hub)["steps"][-1]["gist"] == "cat 9"
    assert commits == [1]


def test_a_hint_reaches_one_step_while_the_database_is_locked(hub, home, caplog):
    talk = Talk(hub).prompt()
    tell(hub, "Do not touch the prod config")
    with closing(Database(home.database)) as other, other.write() as db:
        replies = [talk.post("PostToolUse", tool_use_id=f"call-{nth}") for nth in range(2)]
        assert db.scalar(sa.text("SELECT delivered_at FROM messages")) is None
    assert ["prod config" in reply for reply in replies] == [True, False]
    hub.settle()
    assert detail(hub)["messages"][0]["delivered_at"]
    caplog.clear()  # On a slow machine, the first try to store it gives up.


@pytest.mark.parametrize("event", ["PostToolUse", "Stop"])
def test_a_message_waits_on_if_its_hook_has_gone(hub, monkeypatch, event):
    talk = Talk(hub).prompt()
    tell(hub, "Do not touch the prod config")
    ledger, read = hub.core.ledger, hub.core.ledger.try_read
    monkeypatch.setattr(hub.core.sender, "turn_ended", lambda ref: read(lambda db: None))
    body = hub.bot.build_request("POST", "/", json=payload(event, session_id=talk.run)).content
    head = (
        f"POST /v1/hooks/claude-code HTTP/1.0\r\nHost: {hub.bot.base_url.netloc.decode()}\r\n"
        f"Authorization: {hub.bot.headers['Authorization']}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection((hub.bot.base_url.host, hub.bot.base_url.port)) as hook:

        async def read_as_the_hook_gives_up(query):
            with suppress(OSError):  # On PostgreSQL, the record is read first.
                hook.shutdown(socket.SHUT_WR)
            return await read(query)

        monkeypatch.setattr(ledger, "try_read", read_as_the_hook_gives_up)
        hook.sendall(head.encode() + body)
        assert b"prod config" not in b"".join(iter(lambda: hook.recv(65_536), b""))
        hub.holds_calls(0)
    monkeypatch.setattr(ledger, "try_read", read)
    assert detail(hub)["messages"][0]["delivered_at"] is None
    assert "prod config" in talk.step("ls")
