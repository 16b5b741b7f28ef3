"""Calls that ran with no check are noted by the hook, and the person gets one notice."""

import signal
import threading
import time
from contextlib import closing

import pytest

from sayso.hub.permits.unchecked import UncheckedCalls
from sayso.hub.serving import upkeep
from sayso.system.unchecked import note_quit
from tests.support.homes import payload, reply_of
from tests.support.hubs import ThreadHub
from tests.support.systemone import refusing_url
from tests.support.waiting import eventually

SECRET = "ghp_" + "a" * 36
RISKY = payload("PreToolUse", tool_input={"command": f"T={SECRET} git push --force origin main"})
HARMLESS = payload("PreToolUse", tool_input={"command": "ls"})


@pytest.fixture(autouse=True)
def no_upkeep_after_the_first(monkeypatch):
    """The tests play the later rounds. As in a hub, no two rounds overlap."""
    report_due, one_round = UncheckedCalls.report_due, threading.Lock()

    def report_in_turn(self, *, with_files):
        with one_round:
            report_due(self, with_files=with_files)

    monkeypatch.setattr(UncheckedCalls, "report_due", report_in_turn)
    monkeypatch.setattr(upkeep, "UPKEEP_SECONDS", 3_600)


def notices_after_upkeep(hub):
    hub.core.unchecked.report_due(with_files=True)
    return hub.person.get("/v1/inbox").json()["notices"]


def test_a_stretch_with_no_hub_gets_one_notice_when_it_is_back(home):
    for sent, agent in [
        (RISKY, "claude-code"),
        (HARMLESS, "claude-code"),
        (payload("PostToolUse"), "claude-code"),
        (payload("BeforeTool", "gemini-cli"), "gemini-cli"),
    ]:
        assert reply_of(home.hook(sent, agent)) is None
    assert SECRET not in home.paths.unchecked_calls.read_text()
    with home.paths.unchecked_calls.open("ab") as notes:
        notes.write(b"\xff half a li")
    with closing(ThreadHub(home)) as hub:
        notice = hub.posted()
        assert (notice["kind"], notice["loudness"]) == ("needs-attention", "normal")
        assert notice["body"].startswith("3 calls ran unchecked ")
        assert "2 by Claude Code, 1 by Gemini CLI. Sayso was not running" in notice["body"]
        assert notices_after_upkeep(hub) == [notice]
        assert "3 calls ran unchecked" in hub.person.get("/v1/activity").text


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("ending", "loudness"), [("SIGINT", "unshown"), ("SIGTERM", "normal")])
def test_the_notice_is_silent_only_after_the_person_s_own_quit(home, served, ending, loudness):
    served.process.send_signal(getattr(signal, ending))
    served.process.wait()
    assert reply_of(home.hook(RISKY)) is None
    served.start()
    assert served.posted()["loudness"] == loudness
    assert not home.paths.quit_marker.exists()


@pytest.mark.sqlite_only
def test_a_quit_does_not_silence_what_went_unchecked_before_it(home):
    reply_of(home.hook(RISKY))
    note_quit(home.paths)
    with closing(ThreadHub(home)) as hub:
        assert hub.posted()["loudness"] == "normal"


@pytest.mark.sqlite_only
def test_the_person_can_have_unchecked_calls_denied(home):
    home.set("general.when_unchecked", "deny")
    said = reply_of(home.hook(HARMLESS))["hookSpecificOutput"]
    assert said["permissionDecision"] == "deny"
    assert reply_of(home.hook(payload("Stop"))) is None
    with closing(ThreadHub(home)) as hub:
        assert hub.posted()["body"].startswith("1 unchecked call was denied")
        assert reply_of(home.hook(HARMLESS)) is None


@pytest.mark.sqlite_only
def test_a_fault_that_lasts_is_not_reported_at_every_call(home, hub):
    for _ in range(3):
        reply_of(home.hook(RISKY, env={"SAYSO_TOKEN": "wrong"}))
        reply_of(home.hook(HARMLESS))
        [notice] = notices_after_upkeep(hub)
    assert "wrong or revoked token" in notice["body"]
    hub.clock.skip(minutes=30)
    assert "2 calls ran unchecked" in str(notices_after_upkeep(hub))


@pytest.mark.sqlite_only
def test_a_backend_that_is_down_with_nothing_behind_it_is_reported(home, hub):
    home.set("decision_model.backend", "ollama")
    home.set("decision_model.urls.ollama", refusing_url())
    reply_of(home.hook(HARMLESS))
    assert notices_after_upkeep(hub) == []
    home.set("decision_model.built_in_fallback", False)
    assert reply_of(home.hook(RISKY)) is None
    [notice] = notices_after_upkeep(hub)
    assert "1 by Claude Code. The decision model's backend did not answer" in notice["body"]


def test_a_hook_on_another_machine_reports_to_its_hub_when_that_is_back(home, hub):
    remote = {"SAYSO_TOKEN": home.paths.agent_token.read_text(), "SAYSO_MACHINE": "build-box"}
    for _ in range(2):
        reply_of(home.hook(RISKY, env=remote | {"SAYSO_URL": refusing_url()}))
    assert notices_after_upkeep(hub) == []
    for _ in range(2):
        reply_of(home.hook(HARMLESS, env=remote | {"SAYSO_URL": hub.url}))
    [notice] = notices_after_upkeep(hub)
    assert notice["body"].startswith("2 calls ran unchecked on build-box")


@pytest.mark.sqlite_only
def test_a_bot_with_no_hooks_is_reported_too_when_no_backend_answers(home, hub):
    home.set("decision_model.backend", "ollama")
    home.set("decision_model.urls.ollama", refusing_url())
    home.set("decision_model.built_in_fallback", False)
    for tier in ("trivial", "high"):  # The second is put to the person.
        hub.bot.post("/v1/calls", json={"bot": "ci", "tool": "ls", "tier": tier})
    [notice] = notices_after_upkeep(hub)
    assert notice["body"].startswith("1 call ran unchecked")
    assert "1 by ci." in notice["body"]


def test_quitting_a_team_hub_does_not_silence_the_calls_of_its_people(home):
    note_quit(home.paths)
    note = f"{time.time():.6f} codex absent ran\n"
    with closing(ThreadHub(home)) as hub:
        eventually(lambda: hub.core.unchecked._quit_at)
        bot, ann = (hub.client(home.token(role, "ann")) for role in ("agent", "approver"))
        assert bot.post("/v1/unchecked", content=note).is_success
        [notice] = ann.get("/v1/inbox").json()["notices"]
        # On a desktop, a token's name is only that of another of the person's machines.
        assert notice["loudness"] == ("normal" if hub.database.is_shared else "unshown")
