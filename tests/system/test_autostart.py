"""Start at login. GLib really launches the Linux entry; the others are held to their manuals."""

import plistlib
import runpy
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from sayso.core.errors import Unavailable
from sayso.system import autostart as module
from sayso.system.autostart import autostart
from sayso.system.desktop_entries import desktop_entry
from tests.support.waiting import eventually

RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def test_a_desktop_entry_hands_on_awkward_words_as_they_are(home):
    words = ["two words", 'a "quote"', "$HOME `id`", "back\\slash", "100%", "%u", "it's", "Zoë"]
    script = 'printf "%s\\n" "$@" >part && mv part said'
    (entry := home.user / "test.desktop").write_bytes(
        desktop_entry(["sh", "-c", script, "sh", *words])
    )
    assert home.run("gio", "launch", entry).returncode == 0
    eventually((home.user / "said").exists)
    assert (home.user / "said").read_text().splitlines() == words


def test_on_linux_it_is_off_once_the_desktop_has_switched_it_off(home):
    autostart().set(True)
    entry = home.user / ".config" / "autostart" / "sayso.desktop"
    for line in ("Hidden=true", "X-GNOME-Autostart-enabled=false"):
        assert autostart().is_on()
        entry.write_text(f"{entry.read_text()}{line}\n")
        assert not autostart().is_on()
        autostart().set(True)


def test_a_folder_that_cannot_be_written_is_named(home):
    (home.user / ".config").write_text("a file")
    with pytest.raises(Unavailable, match=r"autostart/sayso\.desktop"):
        autostart().set(True)


def test_on_macos_it_is_a_launch_agent_named_after_its_label(home, monkeypatch):
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform="darwin"))
    autostart().set(True)
    [file] = (home.user / "Library" / "LaunchAgents").iterdir()
    job = plistlib.loads(file.read_bytes())
    assert (file.name, job["RunAtLoad"]) == (f"{job['Label']}.plist", True)
    assert home.run(*job["ProgramArguments"], "--version").stdout.startswith("sayso ")
    assert autostart().is_on()
    autostart().set(False)
    assert not file.exists()


@pytest.fixture
def registry(monkeypatch):
    """As much of `winreg` as is used, over a dictionary."""
    values = {}

    def query(key, name):
        if (key, name) not in values:
            raise FileNotFoundError(2, "The system cannot find the file specified")
        return values[key, name], 1

    def open_key(root, path):
        return nullcontext(f"{root}\\{path}")

    fake = SimpleNamespace(
        HKEY_CURRENT_USER="HKCU",
        REG_SZ=1,
        OpenKey=open_key,
        CreateKey=open_key,
        QueryValueEx=query,
        SetValueEx=lambda key, name, _, kind, text: values.update({(key, name): text}),
        DeleteValue=lambda key, name: query(key, name) and values.pop((key, name)),
    )
    monkeypatch.setitem(sys.modules, "winreg", fake)
    return values


def test_on_windows_it_is_a_run_value_that_opens_no_console(registry, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(sys, "executable", "/Program Files/python.exe")
        switch = runpy.run_path(module.__file__)["autostart"]()
        switch.set(True)
        written, was_on = dict(registry), switch.is_on()
        windows.setattr(sys, "executable", f"/{'long' * 65}/python.exe")
        with pytest.raises(Unavailable, match="260 characters"):
            switch.set(True)
        switch.set(False)
        switch.set(False)
    line = '"/Program Files/pythonw.exe" -P -m sayso'
    assert written == {(f"HKCU\\{RUN_KEY}", "Sayso"): line}
    assert (was_on, switch.is_on()) == (True, False)
