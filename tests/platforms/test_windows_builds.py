"""What the GitHub workflows do on Windows, done under Wine."""

import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.platforms.machine import DRIVE_C, decision_of, native, program, send_force_push
from tests.platforms.screen import click, see, text_on_blue, until
from tests.support.bundles import carries_its_libraries, carries_the_agents_scripts

pytestmark = pytest.mark.on("wine")

ROOT = Path(__file__).parents[2]
MAX_BUILD_SECONDS = 1_800


def python(machine, *words):
    # A pipe would never end: Wine's desktop process inherits it, and stays.
    with (log := machine.user / "python.log").open("wb") as output:
        done = subprocess.run(
            [*program("python"), *words],
            cwd=ROOT,
            env=machine.environment | {"WINEPATH": r"C:\Python;C:\Python\Library\bin"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            timeout=MAX_BUILD_SECONDS,
        )
    assert done.returncode == 0, log.read_text(errors="replace")[-8_000:]


def test_the_portable_tests_pass(machine):
    options = ("-q", "-p", "no:cacheprovider", "-k", "not postgres")
    python(machine, "-X", "utf8", "-m", "pytest", *options, "@packaging/portable-tests.txt")


def test_the_bundle_is_built_and_holds_a_call(machine):
    work, dist = (native(DRIVE_C / "bundle" / name) for name in ("work", "dist"))
    folders = ("--workpath", work, "--distpath", dist)
    python(machine, "-m", "PyInstaller", "--noconfirm", *folders, "packaging/bundle/sayso.spec")
    python(machine, "packaging/bundle/smoke.py", dist + r"\sayso")
    carries_its_libraries(partial(machine.run, "wine", dist + r"\sayso\sayso.exe"))
    carries_the_agents_scripts(DRIVE_C / "bundle/dist/sayso")

    machine.start("wine", dist + r"\sayso\saysow.exe")  # The tray, with no console.
    until((machine.home / "hub.address").exists, "the tray's hub")
    hook = machine.start("wine", dist + r"\sayso\sayso-hook.exe", "claude-code")
    send_force_push(hook)
    click(see("Deny", text_on_blue))
    assert decision_of(hook) == "deny"
