"""The longest stall of the event loop, for files that are hard to show.

Usage: python -m tests.bench.evidence [NAME...]

Each file is opened, painted, scrolled to its end, resized, sorted if it is a table, given another
palette and deleted. A stall is the longest gap between ticks of a 1 ms timer; its CPU time, which
other programs on a busy machine do not add to, is printed beside it.
"""

import itertools
import json
import os
import sys
import time
from base64 import b64encode
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QTableView, QVBoxLayout, QWidget

from sayso.desktop.evidence import file_view
from tests.bench.large_files import MB, blank_png, repeated, table


def records(size: int) -> bytes:
    record = {"id": 123456, "name": "nightly-train", "tags": ["gpu", "spot"], "cost": 12.5}
    return json.dumps([record] * (size // (len(json.dumps(record)) + 2))).encode()


def nested_svg() -> bytes:
    groups = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    shapes = f'<defs><circle id="g0" r="500" opacity=".1"/>{groups}</defs><use href="#g9"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="800" height="800">{shapes}</svg>'.encode()
    )


LOG_LINE = "2026-01-01 12:00:00 INFO worker 7 finished step 1234 in 0.52 s\n"
SENTENCE = "The run finished, and **all** of its checks passed on the first try. "

FILES: dict[str, Callable[[], bytes]] = {
    "first-review.md": lambda: SENTENCE.encode(),  # pays for the imports
    "200k-rows.csv": lambda: table(200_000, 6),
    "25mb-1m-rows.csv": lambda: table(1_000_000, 2),
    "1000-columns.csv": lambda: table(2_500, 1_000),
    "5mb.log": lambda: repeated(LOG_LINE, 5 * MB),
    "5mb-one-line.log": lambda: repeated("x", 5 * MB),
    "25mb-newlines.log": lambda: repeated("\n", 25 * MB),
    "25mb-japanese.txt": lambda: repeated("吾輩は猫である。名前はまだ無い。", 25 * MB),
    "invisible.py": lambda: repeated("a\u200b", 100_000),
    "dense.js": lambda: repeated("a=1+b;", 250_000),
    "5mb.diff": lambda: repeated("@@ -1 +1 @@\n-old line\n+new line\n", 5 * MB),
    "25mb.json": lambda: records(25 * MB),
    "1mb-list.md": lambda: repeated("- item\n", MB),
    "longest-list.md": lambda: b"- item\n" * 2_000,
    "longest-prose.md": lambda: (SENTENCE * 8 + "\n\n").encode() * 220,
    "longest-table.md": lambda: b"a|b|c|d\n-|-|-|-\n" + b"one|two|3|4\n" * 350,
    "longest-words.md": lambda: (b"x" * 19_000 + b"\n\n") * 10,
    "brackets.md": lambda: b"[" * 200 + b"*a _b " * 600,
    "nested-tables.html": lambda: b"<table><tr><td>x" * 1_000,
    "deepest-tables.html": lambda: b"<table><tr><td>x" * 8,
    "25mb.html": lambda: repeated("<p>A paragraph of a report.</p>", 25 * MB),
    "40-pictures.html": lambda: (
        b'<img src="data:image/png;base64,%s">' % b64encode(blank_png(1_500)) * 40
    ),
    "bomb.png": lambda: blank_png(40_000),
    "64-megapixels.png": lambda: blank_png(8_000),
    "nested-use.svg": nested_svg,
}


def exercise(window: QWidget, name: str, data: bytes) -> Iterator[str]:
    """Do one thing a tick, and yield its name."""

    def settle(step: str) -> Iterator[str]:
        while frame.is_loading:
            yield step
        yield from [step] * 20

    frame = file_view(name, data)
    window.layout().addWidget(frame)
    yield from settle("open")
    shown = type(frame.view).__name__
    for area in frame.findChildren(QAbstractScrollArea):
        area.verticalScrollBar().setValue(area.verticalScrollBar().maximum())
    yield from settle("scroll")
    window.resize(1200, 800)
    yield from settle("resize")
    if grid := frame.findChild(QTableView):
        grid.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
        yield from settle("sort")
    window.setPalette(QPalette(QColor("#333")))
    yield from settle("palette")
    frame.deleteLater()
    yield from ["delete"] * 20
    print(f"{name:22}{len(data) / MB:6.2f}  {shown:14}", end="")


def measure(application: QApplication, name: str, data: bytes) -> None:
    window = QWidget()
    QVBoxLayout(window)
    window.resize(560, 300)
    window.show()
    steps = exercise(window, name, data)
    started = time.perf_counter()
    ticks = [(started, time.thread_time(), "open")]

    def on_tick() -> None:
        now = time.perf_counter(), time.thread_time()
        ticks.append((*now, step := next(steps, "")))
        if not step:
            application.exit()

    timer = QTimer(window, interval=1)
    timer.timeout.connect(on_tick)
    timer.start()
    application.exec()
    timer.stop()
    window.deleteLater()
    gaps = [(b[0] - a[0], b[1] - a[1], a[2]) for a, b in itertools.pairwise(ticks)]
    stall, cpu, step = max(gaps)
    opened = max(at for at, _, step in ticks if step == "open") - started
    print(f"{opened:7.1f}{stall * 1000:10.0f}{cpu * 1000:8.0f}  {step}", flush=True)


def main(names: list[str]) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false;qt.text.font.*=false")
    application = QApplication([])
    print(
        f"{'file':22}{'MB':>6}  {'shown by':14}{'open s':>7}{'stall ms':>10}{'CPU ms':>8}  during"
    )
    for name in names or FILES:
        measure(application, name, FILES[name]())


if __name__ == "__main__":
    main(sys.argv[1:])
