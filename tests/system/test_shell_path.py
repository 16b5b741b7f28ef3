"""The real bash stands in for macOS's zsh, and the PATH is the one that launchd gives."""

import os

import pytest

from sayso.system import shell_path
from sayso.system.shell_path import adopt_shell_path

AT_LOGIN = "/usr/bin:/bin:/usr/sbin:/sbin"


@pytest.fixture
def profile(home, monkeypatch):
    monkeypatch.setenv("PATH", AT_LOGIN)
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.delenv("TERM", raising=False)
    return home.user / ".bash_profile"


def test_the_shell_s_folders_come_first_whatever_else_it_prints(profile):
    # As nvm does, it adds its folder for an interactive shell only.
    profile.write_text('printf "PATH=hello"; [[ $- == *i* ]] && PATH="/opt/Zoë B/bin:.:/bin"')
    adopt_shell_path()
    assert os.get_exec_path() == ["/opt/Zoë B/bin", "/bin", "/usr/bin", "/usr/sbin", "/sbin"]


def test_a_terminal_s_own_path_is_kept(profile, monkeypatch):
    profile.write_text("PATH=/opt/homebrew/bin")
    monkeypatch.setenv("TERM", "xterm-256color")
    adopt_shell_path()
    assert os.environ["PATH"] == AT_LOGIN


@pytest.mark.parametrize("text", ["exit 1", "exec sleep 60"])
def test_a_shell_that_fails_or_hangs_changes_nothing(profile, monkeypatch, text):
    monkeypatch.setattr(shell_path, "MAX_WAIT_SECONDS", 0.5)
    profile.write_text(text)
    adopt_shell_path()
    assert os.environ["PATH"] == AT_LOGIN
