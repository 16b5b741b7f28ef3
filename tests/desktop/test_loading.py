import subprocess
import sys

LOAD_THE_TRAY = """
import linecache, sys, sayso.cli.serving, sayso.desktop
sayso.desktop.load_qt()
linecache.clearcache()
import sayso.desktop.app
print(len(linecache.cache), "typer" in sys.modules)
"""


def test_the_tray_keeps_neither_its_source_nor_the_commands_in_memory():
    printed = subprocess.check_output([sys.executable, "-c", LOAD_THE_TRAY], text=True)
    assert printed.split() == ["0", "False"]


def test_it_imports_nothing_heavy_until_evidence_needs_it():
    program = "import sys, sayso.desktop.evidence.frame; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert not [name for name in ("pygments", "markdown_it", "QtSvg", "QtWeb") if name in loaded]
