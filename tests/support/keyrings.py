"""A real, private gnome-keyring."""

import os
import subprocess
from pathlib import Path

from tests.support.waiting import PATIENCE

_SERVICE = ("--dest=org.freedesktop.secrets", "/org/freedesktop/secrets")
_DEFAULT = "array:objpath:/org/freedesktop/secrets/aliases/default"


class Keyring:
    """Unlocked and empty at first. A program reaches it with `environment`."""

    def __init__(self):
        tell_and_stay = 'echo "$DBUS_SESSION_BUS_ADDRESS"; exec cat'
        self._desktop = subprocess.Popen(
            ["bash", Path(__file__).with_name("desktop.sh"), "sh", "-c", tell_and_stay],
            env=os.environ | {"DESKTOP_WITHOUT": "tray notifications"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        bus = self._desktop.stdout.readline().strip()
        assert bus, "the private desktop did not start"
        self.environment = {"DBUS_SESSION_BUS_ADDRESS": bus}

    def lock(self):
        method = "org.freedesktop.Secret.Service.Lock"
        subprocess.run(
            ["dbus-send", "--session", "--print-reply", *_SERVICE, method, _DEFAULT],
            env=os.environ | self.environment,
            capture_output=True,
            check=True,
        )

    def close(self):
        self._desktop.communicate(timeout=PATIENCE)


def files_holding(text, folder):
    """Every file under `folder` with `text` in it: databases, their WAL, logs and settings."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path for path in files if text.encode() in path.read_bytes()]
