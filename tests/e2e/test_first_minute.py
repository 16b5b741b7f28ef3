"""The welcome page and `sayso doctor`, on a real desktop."""

import os
from contextlib import closing

import psutil
import pytest

from sayso.system.autostart import autostart
from tests.support.desktops import Tray
from tests.support.homes import SCRIPTS
from tests.support.waiting import eventually


def report(home, **environment):
    lines = home.sayso("doctor", env=environment).stdout.splitlines()
    return {line[7:].partition(":")[0]: line for line in lines}


def test_the_first_start_welcomes_and_its_test_notification_arrives(home, desktop):
    (home.paths.data / "tray.ini").unlink()
    home.environment["PATH"] = os.pathsep.join([str(SCRIPTS), os.defpath])
    with closing(Tray(home)) as tray:
        window = desktop.window("Welcome to Sayso")
        desktop.click(window, 0.5, 0.05)  # It opened by itself, so it takes no key before this.
        eventually(lambda: desktop.active_window == window, "the page to get the focus")
        # With no agent to connect, the first button is the notification's.
        desktop.tool("xdotool", "key", "Tab", "space")
        assert "attention" in desktop.popup().body
        desktop.screenshot("welcome")
        found = report(home)
        for part in ("Settings", "Tray", "Notifications", "Keyring", "Hub", "Model"):
            assert found[part].startswith("ok")
        tray.quit()
    assert report(home)["Tray"].startswith("fault  Tray: not running")


@pytest.mark.parametrize("desktop", ["tray notifications keyring"], indirect=True)
def test_doctor_gives_the_cure_for_each_part_that_a_desktop_lacks(home, tray):
    found = report(home)
    for part, cure in (
        ("Tray", "AppIndicator"),
        ("Notifications", "dunst"),
        ("Keyring", "KWallet"),
    ):
        assert found[part].startswith("note")
        assert cure in found[part]


def test_a_qt_that_cannot_start_is_explained(home, desktop):
    (home.user / "libxcb-cursor.so.0").touch()
    broken = {"LD_LIBRARY_PATH": str(home.user)}
    started = home.sayso(env=broken)
    assert (started.returncode, len(started.stderr.splitlines())) == (5, 1)
    for said in (started.stderr, report(home, **broken)["Tray"]):
        assert "libxcb-cursor.so.0" in said
        assert "sudo apt install" in said
    said = report(home, QT_QPA_PLATFORM="no-such")["Tray"]
    assert said.startswith("fault  Tray: Qt does not start")
    assert "no-such" in said


def test_the_login_entry_starts_the_tray_in_the_same_home(home, desktop):
    autostart().set(True)
    entry, lock = home.user / ".config/autostart/sayso.desktop", home.paths.data / "tray.lock"
    home.start("gio", "launch", entry, env={"SAYSO_HOME": "", "PATH": os.defpath})
    pid = eventually(lambda: lock.exists() and lock.read_text().partition("\n")[0], "the tray")
    try:
        eventually(lambda: home.sayso("status").returncode == 0, "the hub")
    finally:
        psutil.Process(int(pid)).terminate()
        eventually(lambda: not lock.exists(), "the tray to end")
