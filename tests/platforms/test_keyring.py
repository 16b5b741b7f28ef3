"""The real keyring's dialogs open only when the person needs the keyring."""

import json
import os
import subprocess

import pytest

from tests.platforms.machine import printed_by, program
from tests.platforms.screen import find, press, see, until

pytestmark = pytest.mark.on("gnome")

IN_THE_DIALOG = "Cancel"


@pytest.fixture
def no_keyring_yet(tmp_path):
    """The session's keyring service gives way to one that has no keyring."""
    command = ["gnome-keyring-daemon", "--replace", "--foreground", "--components=secrets"]
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    daemon = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    daemon.stdout.readline()
    yield
    daemon.terminate()
    daemon.communicate()


def test_the_first_start_opens_no_dialog_and_the_first_command_does(machine, no_keyring_yet):
    machine.start_sayso()
    machine.hold_force_push()
    see("billing")
    assert not find(IN_THE_DIALOG)

    listing = machine.start(*program("sayso"), "list", "--json")
    see(IN_THE_DIALOG)
    press(*"scratch", "Tab", *"scratch", "Return")
    assert len(json.loads(printed_by(listing))) == 1
    until(lambda: not find(IN_THE_DIALOG), "the dialog to go")
