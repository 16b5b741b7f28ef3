"""Run a page, `sealed` or as the control, and print its report. Ends when stdin does."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QUrl
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineSettings
from PySide6.QtWidgets import QApplication

from sayso.desktop.evidence.scripted.sealing import SealedPage, seal_engine

mode, path = sys.argv[1:]
seal_engine()
if mode == "control":  # free to reach the test's listener, and still nothing else
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
        '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" --no-proxy-server '
        "--disable-features=WebRtcHideLocalIpsWithMdns --allow-loopback-in-peer-connection"
    )
application = QApplication(["test"])
if mode == "control":
    page = QWebEnginePage()
    attribute = QWebEngineSettings.WebAttribute
    page.settings().setAttribute(attribute.LocalContentCanAccessRemoteUrls, True)
    page.settings().setAttribute(attribute.LocalContentCanAccessFileUrls, True)
    page.load(QUrl.fromLocalFile(path))
else:
    page = SealedPage(Path(path).read_text())
page.titleChanged.connect(lambda title: title.startswith("got") and print(title, flush=True))
stdin = QSocketNotifier(0, QSocketNotifier.Type.Read)
stdin.activated.connect(lambda: os._exit(0))
application.exec()
