"""A wheel, and an install from a git URL, each far from the checkout."""

import shutil
import sys

import pytest

from tests.support.homes import ROOT
from tests.support.installs import PINS, build, first_minute, switch_to, tool

pytestmark = pytest.mark.timeout(600)  # With an empty cache, uv downloads Qt.


def wheel(source):
    build(tool("uv"), "build", cwd=source)  # By way of the source archive.
    [built] = source.glob("dist/*.whl")
    return built


def git_url(source):
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        build("git", *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packed", [wheel, git_url])
def test_an_install_runs_the_demo_to_an_answered_dialog(home, desktop, tmp_path, packed):
    source, tools, programs = (tmp_path / name for name in ("source", "tools", "bin"))
    for folder in ("app", "resources"):
        shutil.copytree(ROOT / folder, source / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, source)
    install = ("tool", "install", "--python", sys.executable, "--constraints", PINS, packed(source))
    build(tool("uv"), *install, cwd=tmp_path, UV_TOOL_DIR=tools, UV_TOOL_BIN_DIR=programs)
    shutil.rmtree(source)

    switch_to(home, programs)
    with first_minute(home, desktop) as tray:
        assert tray.cmdline()[0].startswith(str(tools))
        assert home.sayso("connect", "opencode", "--yes").returncode == 0
        # uv mends its own link as it upgrades, so that is the one to lead to.
        assert (home.paths.programs / "sayso-hook").readlink() == programs / "sayso-hook"
