"""The lasting paths that other programs' settings name."""

import sys
import sysconfig

import pytest

from sayso.core.errors import Unavailable
from sayso.system.programs import follow_upgrade, installed_program


@pytest.fixture
def install(home, monkeypatch):
    """Make a release whose programs say which it is, and have it be the one that runs."""

    def install(release):
        (folder := home.folder / release).mkdir()
        for name in ("sayso", "sayso-hook"):
            (folder / name).write_text(f"#!/bin/sh\necho {release}\n")
            (folder / name).chmod(0o700)
        monkeypatch.setattr(sysconfig, "get_path", lambda _: str(folder))
        monkeypatch.setattr(sys, "argv", [str(folder / "sayso")])
        monkeypatch.setenv("PATH", str(home.paths.programs))
        return folder

    return install


def test_a_path_given_out_leads_to_the_release_that_started_last(home, install):
    install("first")
    hook = installed_program("sayso-hook")
    assert home.run(hook).stdout == "first\n"
    install("second")
    follow_upgrade(home.paths)
    assert home.run(hook).stdout == "second\n"
    assert installed_program("sayso-hook") == hook


def test_a_start_makes_no_link_until_one_is_needed(home, install):
    install("first")
    follow_upgrade(home.paths)
    assert not home.paths.programs.exists()


def test_where_no_link_can_be_made_the_program_itself_is_named(home, install):
    folder = install("first")
    home.paths.programs.write_text("in the way")
    assert installed_program("sayso") == folder / "sayso"


def test_a_broken_install_is_named_and_leaves_the_link_as_it_was(home, install):
    install("first")
    hook = installed_program("sayso-hook")
    (install("second") / "sayso-hook").unlink()
    with pytest.raises(Unavailable, match="cannot find the program sayso-hook"):
        installed_program("sayso-hook")
    follow_upgrade(home.paths)
    assert home.run(hook).stdout == "first\n"
