"""Installing Sayso as a person would, and taking the first minute with that copy."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from sayso.client.sample import TITLE
from tests.support.homes import ROOT
from tests.support.waiting import eventually

PINS = ROOT / "packaging" / "constraints.txt"
ALLOW = (-50, -28)

# Taken before a test moves HOME, so that uv finds its settings and its cache.
_REAL_ENVIRONMENT = dict(os.environ)


def tool(name):
    """A program that `packaging/test` installs."""
    folders = [ROOT / ".tools" / each / "bin" for each in ("uv", "conda")]
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    assert found, f"{name} is missing; run packaging/test"
    return found


def build(*command, cwd, **environment):
    environment = _REAL_ENVIRONMENT | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4_000:]


def freeze(folder):
    """Build the bundle, and return the folder of its programs."""
    spec = ROOT / "packaging" / "bundle" / "sayso.spec"
    build(sys.executable, "-m", "PyInstaller", "--noconfirm", spec, cwd=folder)
    return folder / "dist" / "sayso"


def switch_to(home, programs):
    """From now on `sayso` is the one in this folder, and the checkout's is out of reach."""
    home.environment["PATH"] = os.pathsep.join([str(programs), os.defpath])


@contextmanager
def first_minute(home, desktop):
    """`sayso demo` starts the tray, and a person allows it. Gives the tray's process."""
    (home.paths.data / "tray.ini").unlink()
    demo = home.start("sayso", "demo")

    def started():
        assert demo.poll() is None, demo.stderr.read()
        return (home.paths.data / "tray.lock").exists() and psutil.Process(demo.pid).children()

    [tray] = eventually(started, "the tray")
    try:
        desktop.window("Welcome to Sayso")
        popup = desktop.popup()
        assert (popup.title, popup.body) == ("user · Demo bot", TITLE)
        desktop.click_popup()
        window = desktop.window()
        eventually(lambda: desktop.active_window == window, "the dialog to get the focus")

        def has_ended():
            desktop.click(window, *ALLOW)  # The first press may come too early to count.
            with suppress(subprocess.TimeoutExpired):
                demo.wait(1)
            return demo.returncode is not None

        eventually(has_ended, "the demo to get its answer")
        assert (demo.returncode, demo.stdout.read()) == (0, "yes\n")
        entry = (home.user / ".local/share/applications/app.sayso.desktop").read_text()
        assert f"TryExec={shutil.which('sayso', path=home.environment['PATH'])}\n" in entry
        yield tray
    finally:
        tray.terminate()
        eventually(lambda: not (home.paths.data / "tray.lock").exists(), "the tray to end")
    logs = "".join(log.read_text() for log in home.paths.logs.iterdir())
    assert '"level": "error"' not in logs
