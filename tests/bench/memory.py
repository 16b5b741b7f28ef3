"""The memory of the real tray and its hub: `python -m tests.bench.memory`."""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from tests.bench.figures import report
from tests.bench.large_files import MB, blank_png, repeated, table
from tests.support.desktops import Desktop, Tray
from tests.support.homes import Home
from tests.support.waiting import eventually

SECONDS_AFTER_CLOSING = 60
BARE_TRAY = """
from PySide6.QtWidgets import QApplication, QMenu, QStyle, QSystemTrayIcon
app = QApplication([])
tray = QSystemTrayIcon(app.style().standardIcon(QStyle.StandardPixmap.SP_ComputerIcon))
tray.setContextMenu(menu := QMenu())
tray.show()
app.exec()
"""
HUGE_FILES = {
    "10mb.diff": lambda: repeated("@@ -1 +1 @@\n-old line\n+new line\n", 10 * MB),
    "21mb.csv": lambda: table(385_000, 6),
    "49-megapixels.png": lambda: blank_png(7_000),
}


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def mebibytes(process, kind):
    return [getattr(each.memory_full_info(), kind) / MB for each in family(process)]


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:4]) for each in family(process))


def wait_until_calm(process):
    while True:
        try:
            before = cpu_seconds(process)
            time.sleep(1.5)
            if cpu_seconds(process) - before < 0.025:
                return
        except psutil.NoSuchProcess:  # A reader of evidence has ended.
            pass


def bare_tray_pss(home):
    """Measured alone, since two Qt programs would share their libraries' pages."""
    bare = home.start(sys.executable, "-c", BARE_TRAY)
    wait_until_calm(bare)
    size = sum(mebibytes(bare, "pss"))
    bare.kill()
    bare.wait()
    return size


def look_at_huge_files(desktop, tray):
    """Open each in the window, answer it, and then close the window. Returns the most memory."""
    sizes = []
    for name, make in HUGE_FILES.items():
        stored = tray.bot.post("/v1/files", content=make()).json()
        request = tray.ask(evidence={"files": [{"name": name, **stored}]})
        tray.home.sayso("open")
        window = desktop.window()
        wait_until_calm(tray.process)
        sizes.append(mebibytes(tray.process, "rss"))
        tray.answer(request)
    desktop.tool("xdotool", "windowactivate", "--sync", window, "key", "F6", "ctrl+w")
    eventually(lambda: not desktop.windows("Sayso.*"), "the window to close")
    return max(sizes, key=sum)


def in_parts(sizes):
    return " + ".join(f"{size:.0f}" for size in sizes)


def after_a_minute(process):
    """Its memory then, and the share of a core that it used in the second half."""
    time.sleep(half := SECONDS_AFTER_CLOSING / 2)
    used = cpu_seconds(process)
    time.sleep(half)
    return mebibytes(process, "rss"), (cpu_seconds(process) - used) / half


def main(meanwhile=lambda: None):
    """`meanwhile` is called during the minute's wait."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(desktop := Desktop(home := Home(Path(folder)))),
    ):
        bare = bare_tray_pss(home)
        with closing(Tray(home)) as tray:
            wait_until_calm(tray.process)
            idle, before = mebibytes(tray.process, "pss"), mebibytes(tray.process, "rss")
            value = f"{sum(idle) / bare:.2f}x ({in_parts(idle)} / {bare:.0f} MiB)"
            report("Idle tray and hub, against a bare tray (PSS)", value, "3.5x")
            most = look_at_huge_files(desktop, tray)
            report("With huge evidence open (RSS)", f"{in_parts(most)} MiB")
            with ThreadPoolExecutor(1) as pool:
                watching = pool.submit(after_a_minute, tray.process)
                meanwhile()
            after, share = watching.result()
            value = f"{sum(after) / sum(before):.2f}x ({in_parts(after)} / {in_parts(before)} MiB)"
            report("A minute after huge evidence is closed, against idle", value, "1.25x")
            report("Idle CPU of tray and hub", f"{share:.2%}", "0.2%")


if __name__ == "__main__":
    main()
