"""Choosing among windows, and what is run on macOS."""

import json
import os
import sys
import time
from pathlib import Path

import psutil
import pytest

from sayso.system.terminals import macos
from sayso.system.terminals.choosing import Window, window_of

HERE, PARENT, FOLDER = os.getpid(), os.getppid(), Path.cwd().name


@pytest.mark.parametrize(
    ("windows", "named", "chosen"),
    [
        ([(1, PARENT, ""), (2, HERE, "")], "1", 2),
        ([(1, PARENT, ""), (2, PARENT, "")], "2", 2),
        ([(1, PARENT, f"~/{FOLDER}"), (2, PARENT, "")], "", 1),
        ([(1, PARENT, ""), (2, PARENT, "")], "", None),
        ([(1, None, "")], "1", 1),
        ([(1, None, "")], "7", None),
    ],
)
def test_a_window_is_chosen_only_when_it_is_clear_which(windows, named, chosen):
    found = window_of(psutil.Process(), [Window(*each) for each in windows], named)
    assert (found and found.id) == chosen


def test_on_macos_a_tab_is_named_as_an_argument_and_never_in_the_script(tmp_path, monkeypatch):
    for name in ("osascript", "open"):
        record = f"import json, sys; json.dump(sys.argv[1:], open({str(tmp_path / 'ran')!r}, 'w'))"
        (tmp_path / name).write_text(f"#!{sys.executable}\n{record}")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))

    def ran(application):
        macos.tab_of("/dev/ttys004", {"__CFBundleIdentifier": application}).show()
        return json.loads((tmp_path / "ran").read_text())

    for application in ("com.apple.Terminal", "com.googlecode.iterm2"):
        flag, script, tty = ran(application)
        assert (flag, application in script, tty in script) == ("-e", True, False)
    assert ran("com.mitchellh.ghostty") == ["-b", "com.mitchellh.ghostty"]
    assert macos.tab_of("/dev/ttys004", {"__CFBundleIdentifier": "-a Mail"}) is None


@pytest.mark.parametrize(
    ("in_front", "typed_seconds_ago", "is_in_use"),
    [
        ("com.apple.Terminal", 5, True),
        ("com.apple.Terminal", 60, False),
        ("com.apple.mail", 5, False),
    ],
)
def test_on_macos_a_tab_is_in_use_if_its_app_is_in_front_and_it_was_just_typed_in(
    tmp_path, monkeypatch, in_front, typed_seconds_ago, is_in_use
):
    answers = f"""[ $1 = front ] && echo ASN:0x0-0x1: || echo '"CFBundleIdentifier"="{in_front}"'"""
    (tmp_path / "lsappinfo").write_text(f"#!/bin/sh\n{answers}\n")
    (tmp_path / "lsappinfo").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tty := tmp_path / "tty").touch()
    os.utime(tty, (time.time() - typed_seconds_ago, time.time()))
    assert macos.Tab("com.apple.Terminal", str(tty)).is_in_use(30) == is_in_use
