"""The child process that shows one scripted page.

Stdin brings a line with the name, a line with the size, and the file. The window closes with
stdin, so it cannot outlive the tray. A line on stdout says that the page has loaded.
"""

import os
import sys
import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from sayso.core.formats.decoding import decode_text
from sayso.desktop.evidence.scripted.sealing import SealedPage, seal_engine


def main() -> None:
    name = sys.stdin.buffer.readline().decode().strip()
    html = decode_text(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    seal_engine()
    application = QApplication(["sayso"])
    page = SealedPage(html)
    page.loadFinished.connect(lambda: print("loaded", flush=True))
    page.renderProcessTerminated.connect(_on_renderer_ended)

    window = QWebEngineView(page)
    window.setWindowTitle(f"A bot’s page: {name}")
    window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    window.setAcceptDrops(False)
    QShortcut(QKeySequence.StandardKey.Close, window).activated.connect(window.close)
    QShortcut(QKeySequence.StandardKey.Cancel, window).activated.connect(window.close)
    window.resize(900, 640)
    window.show()
    os._exit(application.exec())  # nothing was stored, and a busy script would hold up a clean exit


def _on_renderer_ended(status: SealedPage.RenderProcessTerminationStatus) -> None:
    # It also ends, normally, when the window is closed.
    QApplication.exit(
        int(status != SealedPage.RenderProcessTerminationStatus.NormalTerminationStatus)
    )


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
