import contextlib
import re
import select
import socket
import threading

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from sayso.desktop.evidence import file_view

PATIENCE_MS = 30_000


@pytest.fixture
def window(qtbot):
    """Like the inbox: a place for evidence, between two fields."""
    window = QWidget()
    window.before, place, window.after = QLineEdit(), QWidget(), QLineEdit()
    window.place = QVBoxLayout(place)
    column = QVBoxLayout(window)
    for part in (window.before, place, window.after):
        column.addWidget(part)
    window.setFixedSize(640, 480)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    return window


@pytest.fixture
def settle(qtbot):
    return lambda frame: qtbot.waitUntil(lambda: not frame.is_loading, timeout=PATIENCE_MS)


@pytest.fixture
def show(window, settle):
    """Put a file in the window, and wait until it has loaded."""

    def show(name, content, *, wait=True, **options):
        frame = file_view(
            name, content.encode() if isinstance(content, str) else content, **options
        )
        window.place.addWidget(frame)
        frame.show()
        window.layout().activate()
        window.place.activate()
        if wait:
            settle(frame)
        return frame

    return show


@pytest.fixture
def magenta():
    """Encode a picture in a colour that nothing else on screen has."""

    def encode(kind="png", width=60, height=40):
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(QColor("magenta"))
        buffer = QBuffer()
        image.save(buffer, kind)
        return buffer.data().data()

    return encode


@pytest.fixture
def local_picture(tmp_path, magenta):
    path = tmp_path / "private.png"
    path.write_bytes(magenta())
    return path


class Listener:
    """Notes all that reaches one TCP and one UDP port on loopback."""

    def __init__(self):
        self.heard = []
        self._tcp = socket.create_server(("127.0.0.1", 0))
        self._udp = socket.socket(type=socket.SOCK_DGRAM)
        self._udp.bind(("127.0.0.1", 0))
        self.tcp = "{}:{}".format(*self._tcp.getsockname())
        self.udp = "{}:{}".format(*self._udp.getsockname())
        self._stop, self._stopped = socket.socketpair()
        self._sockets = [self._tcp, self._udp, self._stopped]
        self._thread = threading.Thread(target=self._listen)
        self._thread.start()

    def close(self):
        """Take in what has arrived, and stop."""
        self._stop.close()
        self._thread.join()
        for each in self._sockets:
            each.close()

    def _listen(self):
        while (ready := select.select(self._sockets, [], [])[0]) != [self._stopped]:
            for source in ready:
                if source is self._tcp:
                    self._sockets.append(source.accept()[0])
                    self.heard.append("a connection")
                elif source is self._udp:
                    source.recv(4096)
                    self.heard.append("a datagram")
                elif source is not self._stopped:
                    self._answer(source)

    def _answer(self, connection):
        self._sockets.remove(connection)
        with connection, contextlib.suppress(OSError):
            self.heard += re.findall(r"^[A-Z]+ (/\S*)", connection.recv(65536).decode("latin-1"))
            connection.sendall(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")


@pytest.fixture
def listener():
    with contextlib.closing(Listener()) as listener:
        yield listener
