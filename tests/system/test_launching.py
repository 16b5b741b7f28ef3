"""Windows' batch files. tests/platforms runs them, under Wine."""

import ast
import shutil
import subprocess
from pathlib import Path

import pytest

from sayso.system.launching import batch_command_line, npm_program
from tests.support.homes import ROOT

# These never run on Windows, or run only in the person's own terminal.
MAY_OPEN_A_CONSOLE = {
    *("system/terminals/macos.py", "system/terminals/tmux.py", "system/processes.py"),
    *("system/shell_path.py", "cli/checks/desktop.py"),
}


def shim_by_npm(folder, name, content):
    """The batch file that npm's own code writes for a package's program."""
    (target := folder / "node_modules" / "agent" / name).parent.mkdir(parents=True)
    target.write_text(content)
    npm = Path(shutil.which("npm")).resolve().parents[1]
    script = (
        "require(require.resolve('cmd-shim', {paths: [process.argv[1]]}))(...process.argv.slice(2))"
    )
    subprocess.run(["node", "-e", script, npm, target, folder / "agent"], check=True)
    (folder / "node.exe").touch(0o700)
    return folder / "agent.cmd", str(target)


def test_npm_s_batch_file_for_a_script_stands_for_node(tmp_path):
    shim, target = shim_by_npm(tmp_path, "cli.js", "#!/usr/bin/env node\n")
    assert npm_program(shim) == [str(tmp_path / "node.exe"), target]


def test_npm_s_batch_file_for_a_program_stands_for_it(tmp_path):
    shim, target = shim_by_npm(tmp_path, "agent.exe", "MZ")
    assert npm_program(shim) == [target]


@pytest.mark.parametrize("first_line", ["sh", "node --no-warnings", "-S MODE=1 node"])
def test_a_batch_file_that_does_more_is_not_bypassed(tmp_path, first_line):
    shim, _ = shim_by_npm(tmp_path, "cli.js", f"#!/usr/bin/env {first_line}\n")
    assert npm_program(shim) is None


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        ("install", "install"),
        ("", '""'),
        ("a&b", '"a&b"'),
        ('say "hi"', '"say ""hi"""'),
        ("%PATH%", '"%%cd:~,%PATH%%cd:~,%"'),
        ("my folder\\", '"my folder\\\\"'),
    ],
)
def test_a_batch_file_s_argument_is_quoted_for_cmd(argument, written):
    assert batch_command_line("tool.cmd", [argument]).endswith(f'/c ""tool.cmd" {written}"')


def test_a_line_break_would_end_the_command_and_is_refused():
    with pytest.raises(OSError, match="line break"):
        batch_command_line("tool.cmd", ["one\ntwo"])


def test_no_child_of_the_tray_or_the_hub_opens_a_console():
    package = ROOT / "app" / "sayso"
    opening = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if "subprocess" in (source := path.read_text(encoding="utf-8"))
        for call in ast.walk(ast.parse(source))
        if isinstance(call, ast.Call)
        and ast.unparse(call.func) in ("subprocess.run", "subprocess.Popen")
        and "creationflags" not in [keyword.arg for keyword in call.keywords]
    }
    assert opening <= MAY_OPEN_A_CONSOLE
