"""The real Claude Code removes the person's work, and the window brings it back."""

import os
from contextlib import closing

from PySide6.QtCore import Qt

from sayso.desktop.activity.restore_dialog import RestoreDialog
from sayso.desktop.activity.wording import Offer
from tests.support.claude import BYPASS, Claude, output_of
from tests.support.copies import snapshot
from tests.support.mock_models import shell, text
from tests.support.screens import texts


def lay_out_research(folder):
    (folder / "raw").mkdir(parents=True, mode=0o700)
    (folder / "interviews.md").write_text("Ask about prices.\r\n", newline="")
    (folder / "raw/día 1.bin").write_bytes(bytes(range(256)))
    (folder / "latest").symlink_to("raw/día 1.bin")
    for path in folder.rglob("*"):
        os.utime(path, (10**9, 10**9), follow_symlinks=False)
    return snapshot(folder)


def test_the_window_names_the_files_and_restores_them_after_an_allow(home, hub, screen):
    with closing(Claude(home, shell("rm -rf research"), text("Tidied up."))) as claude:
        assert home.run("git", "init", "-q", cwd=claude.project).returncode == 0
        before = lay_out_research(research := claude.project / "research")
        claude.connect()
        process = claude.headless(*BYPASS)

        view = screen.open(hub.opened())
        assert "Delete 3 files that have no other copy?" in texts(view)
        assert "research/interviews.md" in texts(view)
        assert "día 1.bin" in texts(view)
        assert snapshot(research) == before
        screen.press(view.yes)
        screen.until(lambda: process.poll() is not None)
        assert "Tidied up." in output_of(process)
    assert not research.exists()
    assert "`3 files in research/`: `sayso undo " in hub.posted()["body"]

    page = screen.turn_to("activity")
    screen.until(lambda: Offer.RESTORE in [line.offer for line in page.table.lines])
    items = map(page.table.item, range(page.table.count()))
    spoken = Qt.ItemDataRole.AccessibleTextRole
    [item] = (each for each in items if each.data(spoken).endswith(Offer.RESTORE.value))
    page.table.setCurrentItem(item)
    screen.qtbot.keyClick(page.table, Qt.Key.Key_Return)
    dialog = page.findChild(RestoreDialog)
    with screen.qtbot.waitSignal(dialog.restored, timeout=30_000):
        screen.press(dialog.restore)
    assert snapshot(research) == before
