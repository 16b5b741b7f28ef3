"""A web page that runs its scripts and can reach nothing.

No one means covers every way out, so there are four: a content security policy, an interceptor of
requests, a resolver that knows no address, and the removal of WebRTC, which ignores the first two.
"""

import os
import sys
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QByteArray, QCoreApplication, QObject, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

_SCHEME = b"evidence"
_ADDRESS = QUrl("evidence:page")
_POLICY = (
    b"default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data: blob:; "
    b"style-src 'unsafe-inline' data:; img-src data: blob:; font-src data:; media-src data: blob:; "
    b"connect-src data: blob:; worker-src blob:; form-action 'none'; base-uri 'none'; "
    b"sandbox allow-scripts"  # no downloads, dialogs, pop-ups, forms or storage
)
_FLAGS = (
    '--host-resolver-rules="MAP * ~NOTFOUND"',  # numeric addresses too
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
)
_REMOVE_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;"
_SWITCHED_OFF = (
    QWebEngineSettings.WebAttribute.DnsPrefetchEnabled,
    QWebEngineSettings.WebAttribute.ErrorPageEnabled,
    QWebEngineSettings.WebAttribute.JavascriptCanOpenWindows,
    QWebEngineSettings.WebAttribute.LocalContentCanAccessFileUrls,
    QWebEngineSettings.WebAttribute.LocalStorageEnabled,
    QWebEngineSettings.WebAttribute.NavigateOnDropEnabled,
    QWebEngineSettings.WebAttribute.PdfViewerEnabled,
)


def seal_engine() -> None:
    """Call before the application is made: Chromium reads these once."""
    for loosening in ("QTWEBENGINE_REMOTE_DEBUGGING", "QTWEBENGINE_DISABLE_SANDBOX"):
        os.environ.pop(loosening, None)
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = " ".join(_FLAGS)
    if sys.platform == "linux" and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium will not start one as root
    QWebEngineUrlScheme.registerScheme(QWebEngineUrlScheme(_SCHEME))


class SealedPage(QWebEnginePage):
    def __init__(self, html: str) -> None:
        profile = QWebEngineProfile(QCoreApplication.instance())  # nameless, so it stores nothing
        profile.installUrlSchemeHandler(_SCHEME, _PageServer(html, profile))
        profile.setUrlRequestInterceptor(_Blocker(profile))
        super().__init__(profile)
        self._has_navigated = False

        for attribute in _SWITCHED_OFF:
            self.settings().setAttribute(attribute, False)
        self.settings().setUnknownUrlSchemePolicy(
            QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes
        )
        script = QWebEngineScript()
        script.setSourceCode(_REMOVE_WEBRTC)
        script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
        script.setWorldId(QWebEngineScript.ScriptWorldId.MainWorld)
        script.setRunsOnSubFrames(True)
        self.scripts().insert(script)
        self.load(_ADDRESS)

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool
    ) -> bool:
        is_first, self._has_navigated = not self._has_navigated, True
        return is_first

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, old: Iterable[str], types: Iterable[str]
    ) -> list[str]:
        return []


class _PageServer(QWebEngineUrlSchemeHandler):
    """Unlike `setHtml`, this takes more than 2 MB and can send headers."""

    def __init__(self, html: str, parent: QObject) -> None:
        super().__init__(parent)
        self._data = html.encode()

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        body = QBuffer(job)
        body.setData(self._data)
        headers = {QByteArray(b"Content-Security-Policy"): [QByteArray(_POLICY)]}
        job.setAdditionalResponseHeaders(headers)  # type: ignore[arg-type]  # a multimap takes lists
        job.reply(b"text/html;charset=utf-8", body)


class _Blocker(QWebEngineUrlRequestInterceptor):
    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url = info.requestUrl()
        info.block(url != _ADDRESS and url.scheme() not in ("data", "blob"))
