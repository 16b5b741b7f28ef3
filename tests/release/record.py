"""Writes the fixtures. `make.py` runs it on the release's own source and test helpers.

record.py use FOLDER      uses a hub until every table has rows, and saves what it stored
record.py reopen FOLDER   opens that home again, and saves what the API gives
"""

import gzip
import json
import shutil
import socket
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from surface import surface

import sayso.hook
from sayso.core.callers import Role
from sayso.core.teams import Membership
from sayso.decider.jobs import JOBS
from sayso.hub.access.teams import Teams
from sayso.store.backups import back_up
from sayso.store.schema import metadata
from tests.support import telegram
from tests.support.homes import Home
from tests.support.hubs import Conversation, ThreadHub
from tests.support.waiting import eventually

PROJECT = "/home/user/project"
TOKENS = {role: f"fixture-token-of-ann-as-{role}" for role in ("agent", "approver")}
SETTINGS = f"""\
# Edited by a person, then by Sayso.
[general]
sounds = false
agent_timeout = "20m"
keep_evidence_days = 90

[bots."Claude Code · project"]
hidden = true

[bots.nightly]
resume_command = "nightly --resume"

[folders]
skills = ["/home/user/skills"]
notes = {{ "{PROJECT}" = ["/home/user/notes"] }}
"""


def call(client, method, path, **body):
    response = client.request(method, path, json=body or None)
    assert response.is_success, response.text
    return response.json() if response.content else None


def ask_and_answer(hub):
    files = [
        {"name": "loss.csv", "text": "step,loss\n1,0.5\n"},
        {"name": "w", "base64": "AAEC/w=="},
    ]
    asked = hub.ask("Ship Straße 🚧?", review="**All** green.", evidence={"files": files})
    hub.answer(asked, "no", note="Not\non Friday")
    forgotten = hub.ask("Use the staging key?", project=PROJECT)
    hub.answer(forgotten, note="Only today")
    notes = call(hub.person, "GET", "/v1/notes")
    call(hub.person, "DELETE", f"/v1/notes/{notes[0]['id']}")
    call(hub.bot, "POST", f"/v1/requests/{hub.ask('Never mind?')['id']}/withdraw")
    waiting = hub.ask("Deploy?", key="deploy-41", timeout="2h")
    region = {"id": "region", "prompt": "Where?", "options": [{"value": "eu"}, {"value": "us"}]}
    hub.ask("Which region?", questions=[region])
    call(hub.person, "POST", "/v1/shown", requests=[waiting["id"]])
    push = {"command": "git push --force origin main"}
    call(hub.bot, "POST", "/v1/calls", bot="nightly", tool="shell", input=push, key="push-1")
    call(hub.person, "POST", f"/v1/notices/{hub.notify('Nothing new.')['id']}/open")
    hub.notify("The disk is full.", "failed")
    call(hub.bot, "POST", "/v1/notes", bot="nightly", project=PROJECT, text="Tests need Docker.")


def make_rules_and_actions(hub):
    call(hub.person, "POST", "/v1/rules", effect="deny", key="shell:terraform", is_prefix=True)
    call(hub.person, "POST", "/v1/rules", effect="allow", key="label:bugs", lasts=86_400)
    for label in ("bugs", "wontfix"):
        action = {"type": "label", "key": label, "description": f"Label 7 as {label}"}
        call(hub.bot, "POST", "/v1/actions", bot="triage", payload={"issue": 7}, **action)


def run_bots(hub):
    run = call(hub.bot, "POST", "/v1/runs", bot="trainer", task="Train", task_name="training")
    own = hub.client(run["token"])
    for notes in ("Look at the loss.", "Look at the loss again."):
        call(own, "PUT", "/v1/tasks/training/wake", at="in 3h", notes=notes, max_attempts=5)
    call(own, "POST", f"/v1/runs/{run['id']}/exit", code=0)
    call(hub.bot, "POST", "/v1/messages/begin", bot="triage", run="triage-1", task="Sort issues")
    step = {"tool": "search", "input": {"q": "crash"}, "result": "3 issues"}
    call(hub.bot, "POST", "/v1/steps", bot="triage", run="triage-1", **step)
    roles = {"triage": "Sorts issues", "trainer": "Trains"}
    call(hub.person, "PUT", "/v1/rooms", name="ops", roles=roles, lead="triage")
    call(hub.person, "POST", "/v1/rooms/posts", room="ops", text="@triage oldest first")


def talk_to_agents(hub):
    """`open` and `closed` are on the hub's machine; `working` and `stopped` are on another."""
    remote = {"SAYSO_URL": hub.url, "SAYSO_MACHINE": "laptop"}
    for run, env in {"open": None, "closed": None, "working": remote, "stopped": remote}.items():
        conversation = Conversation(hub, run)
        for event in ("SessionStart", "UserPromptSubmit"):
            conversation.send(event, env=env)
        for event in ("PreToolUse", "PostToolUse", "PostToolBatch"):
            conversation.send(event, "ls -l", env=env)
        if env is None:
            conversation.send("Stop")
    call(
        hub.bot,
        "PUT",
        "/v1/tasks/closed/wake",
        bot="Claude Code · project",
        run="closed",
        at="in 2h",
        notes="See if CI passed.",
    )
    Conversation(hub, "closed").send("SessionEnd")
    Conversation(hub, "working").send("PreToolUse", "terraform apply", "call-2", env=remote)
    call(hub.person, "POST", "/v1/messages", to="working", text="Leave the lock file alone.")
    call(hub.person, "PUT", "/v1/stops", run="stopped")
    Conversation(hub, "working").start("PreToolUse", "git push -f origin main", "call-3", remote)
    eventually(lambda: any(each["run"] == "working" for each in hub.waiting()))


def form_a_team(hub):
    for role, token in TOKENS.items():
        with patch("sayso.hub.access.tokens.new_token", return_value=token):
            hub.core.tokens.create("ann", Role(role))
    Teams(hub.core.ledger).put(Membership(person="ann", team="ops", is_maintainer=True))
    bot = hub.client(TOKENS["agent"])
    call(bot, "POST", "/v1/requests", bot="backup", title="Prune?", team="ops", to_team=True)


def use(folder, home):
    home.paths.settings.write_text(SETTINGS)
    for job in JOBS.keys() - {"riskCheck", "stuckCheck"}:  # The others need a download.
        home.switch(job, False)
    home.environment["PYTHONPATH"] = str(Path(sayso.__file__).parents[1])
    with (
        patch.object(socket, "gethostname", return_value="desk"),
        patch.dict("os.environ", SAYSO_TELEGRAM_TOKEN=telegram.TOKEN),
        closing(telegram.TelegramServer()) as server,
        closing(ThreadHub(home)) as hub,
    ):
        for story in (
            ask_and_answer,
            make_rules_and_actions,
            run_bots,
            form_a_team,
            talk_to_agents,
        ):
            story(hub)
        server.pair(hub).receive("git push -f")
        call(hub.person, "PUT", "/v1/pause", until=(hub.clock() + timedelta(hours=1)).isoformat())
        hub.settle()
        hub.core.rouser._offer("sayso:local", "open", "Carry on.")  # Such a row lasts only seconds.
        back_up(home.database, backup := home.folder / "backup.db")
        with closing(sqlite3.connect(home.database)) as db:
            count = "SELECT count(*) FROM {}".format
            assert not [
                name for name in metadata.tables if db.execute(count(name)).fetchone() < (1,)
            ]
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name, file in {"home": home.database, "backup": backup}.items():
            (folder / f"{name}.db.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    home.set("phone.telegram.enabled", False)  # Its server has gone.
    shutil.copyfile(home.paths.settings, folder / "settings.toml")
    shutil.copyfile(sayso.hook.__file__, folder / "hook.py")


def paths_to_read(person):
    yield from ("/v1/requests?all=1", "/v1/history", "/v1/history?q=friday", "/v1/insight")
    yield from ("/v1/bots", "/v1/roster", "/v1/rules", "/v1/actions", "/v1/wakes?all=1")
    yield from ("/v1/notes", "/v1/rooms", "/v1/rooms/posts?room=ops", "/v1/pause")
    yield from ("/v1/tasks/training", "/v1/tasks/closed")
    yield from (f"/v1/runs/{run}" for run in ("open", "closed", "working", "stopped"))
    yield from (f"/v1/roster/detail?run={run}" for run in ("working", "stopped", "triage-1"))
    for request in call(person, "GET", "/v1/requests?all=1"):
        yield f"/v1/requests/{request['id']}/audit"
    for notice in call(person, "GET", "/v1/inbox")["notices"]:
        yield f"/v1/notices/{notice['id']}"
    for rule in call(person, "GET", "/v1/rules"):
        yield f"/v1/rules/{rule['id']}/uses"


def reopen(folder, home):
    """By now the agents' processes have ended, as they will have when a test opens the home."""
    home.paths.database.write_bytes(gzip.decompress((folder / "home.db.gz").read_bytes()))
    shutil.copyfile(folder / "settings.toml", home.paths.settings)
    now = datetime.now(UTC)
    with patch("tests.support.hubs.Clock", lambda: lambda: now), closing(ThreadHub(home)) as hub:
        hub.core.roster.tend()
        replies = {path: call(hub.person, "GET", path) for path in paths_to_read(hub.person)}
        for path in replies:
            if path.startswith("/v1/roster/detail"):
                del replies[path]["digest"]  # It only tells one reply from the next.
        team_requests = call(hub.client(TOKENS["approver"]), "GET", "/v1/requests")
        settings = hub.core.settings.current.to_json()
    facts = {"now": now.isoformat(), "tokens": TOKENS, "settings": settings}
    write_json(folder / "facts.json", facts | {"team_requests": team_requests})
    write_json(folder / "replies.json", replies)
    write_json(folder / "surface.json", surface())


def write_json(file, table):
    """One key a line."""
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in table.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, closing(Home(Path(scratch))) as home:
        {"use": use, "reopen": reopen}[sys.argv[1]](Path(sys.argv[2]), home)
