"""An install takes a wheel of every dependency, so it needs no compiler. It asks the registry."""

import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.homes import ROOT
from tests.support.installs import PINS, build, tool

pytestmark = pytest.mark.timeout(600)

# uv's name for it, and then what markers see: sys_platform, platform_machine, platform_release.
SYSTEMS = {
    "macOS 13, Arm": ("aarch64-apple-darwin", "darwin", "arm64", "22.6.0"),
    "macOS 15, Arm": ("aarch64-apple-darwin", "darwin", "arm64", "24.6.0"),
    "macOS 15, Intel": ("x86_64-apple-darwin", "darwin", "x86_64", "24.6.0"),
    "Windows, x64": ("x86_64-pc-windows-msvc", "win32", "AMD64", "11"),
    "Windows, Arm": ("aarch64-pc-windows-msvc", "win32", "ARM64", "11"),
    "Linux, x64": ("x86_64-manylinux_2_34", "linux", "x86_64", "6.8.0-31-generic"),
    "Linux, Arm": ("aarch64-manylinux_2_39", "linux", "aarch64", "6.8.0-31-generic"),
}
WITHOUT_MODEL_ON_3_14 = ("macOS 13, Arm", "macOS 15, Intel")


def packages_for(system, python, folder):
    """What an installer picks, which is a newer source archive before an older wheel."""
    target, platform, machine, release = SYSTEMS[system]
    markers = {"sys_platform": platform, "platform_machine": machine, "platform_release": release}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # Evaluated here, since uv cannot be told another machine's release.
    wanted = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, project["dependencies"])
        if not each.marker or each.marker.evaluate(markers | {"python_version": python})
    ]
    (folder / "wanted.txt").write_text("\n".join(wanted))
    # Nothing newer than the pins, so that another project's release cannot fail this test.
    # numpy's pin is its last release for Python 3.11, which has no wheel for the newest.
    pins = [pin for pin in PINS.read_text().splitlines() if not pin.startswith("numpy")]
    (folder / "ceilings.txt").write_text("\n".join(pins).replace("==", "<="))
    build(
        *(tool("uv"), "pip", "compile", "wanted.txt", "--constraints", "ceilings.txt"),
        *("--python", sys.executable, "--python-version", python, "--python-platform", target),
        *("--output-file", "pylock.toml"),
        cwd=folder,
        MACOSX_DEPLOYMENT_TARGET="13.0" if "13" in system else "15.0",
    )
    return tomllib.loads((folder / "pylock.toml").read_text())["packages"]


@pytest.mark.parametrize("python", ["3.11", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_wheel(system, python, tmp_path):
    if (system, python) == ("Windows, Arm", "3.11"):
        python = "3.12"  # PyYAML's wheels begin there.
    packages = packages_for(system, python, tmp_path)
    assert [each["name"] for each in packages if not each.get("wheels")] == []
    has_model = python < ("3.14" if system in WITHOUT_MODEL_ON_3_14 else "3.15")
    assert ("onnxruntime" in [each["name"] for each in packages]) == has_model
