"""`sayso status` and `sayso doctor`."""

import json

import pytest

from tests.support.systemone import refusing_url


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_status_exits_0_only_when_a_hub_answers(hub, sayso, monkeypatch):
    done = sayso("status", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"running": True, "url": hub.url})
    for url in (refusing_url(), "http://[bad"):
        monkeypatch.setenv("SAYSO_URL", url)
        assert sayso("status").returncode == 4


def test_doctor_passes_a_working_hub_with_notes(hub, sayso):
    done = sayso("doctor")
    assert done.returncode == 0
    assert "note   Keyring: this machine has no keyring" in done.stdout
    assert "note   Notifications: there is no display" in done.stdout


def test_doctor_names_each_fault_and_its_cure(home, sayso):
    assert sayso("connect", "claude-code").returncode == 2  # Nobody is there to confirm.
    assert sayso("connect", "claude-code", "--yes").returncode == 0
    assert "ok     Claude Code: set up" in sayso("doctor").stdout
    (home.user / ".claude.json").write_text("{}")
    home.paths.settings.write_text("[general]\nsounds = 3\n")
    done = sayso("doctor")
    assert done.returncode == 1
    hub, settings, agent = (line for line in done.stdout.splitlines() if line.startswith("fault"))
    assert "start one" in hub
    assert "line 2" in settings
    assert "sayso connect claude-code" in agent
