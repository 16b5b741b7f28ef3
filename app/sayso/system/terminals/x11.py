"""The windows of this process's X display, as its window manager lists them (EWMH).

It calls libxcb, which Qt needs anyway, so that no other program has to be installed.
"""

import ctypes
import struct
from contextlib import closing
from ctypes import c_char_p, c_uint32, c_void_p

from sayso.system.terminals.choosing import Window

_REPLY_HEAD = 32  # Bytes.
_MAX_PROPERTY_WORDS = 4_096  # In words of four bytes.
_CLIENT_MESSAGE = 33
_EVERY_WORKSPACE = 0xFFFFFFFF
_TO_THE_WINDOW_MANAGER = 1 << 19 | 1 << 20  # SubstructureNotify and SubstructureRedirect.
_FOR_THE_PERSON = 2  # As a pager says it, so that no guard against focus stealing applies.


class _Screens(ctypes.Structure):
    _fields_ = (("root", ctypes.POINTER(c_uint32)), ("left", c_uint32), ("index", c_uint32))


class _Display:
    def __init__(self) -> None:
        self._xcb = ctypes.CDLL("libxcb.so.1")
        for name in ("connect", "get_setup", "intern_atom_reply", "get_property_reply"):
            getattr(self._xcb, f"xcb_{name}").restype = c_void_p
        self._xcb.xcb_setup_roots_iterator.restype = _Screens
        self._line = c_void_p(self._xcb.xcb_connect(None, None))
        if self._xcb.xcb_connection_has_error(self._line):
            self.close()
            raise OSError("there is no X display")
        setup = c_void_p(self._xcb.xcb_get_setup(self._line))
        self.root: int = self._xcb.xcb_setup_roots_iterator(setup).root[0]

    def atom(self, name: bytes) -> int:
        reply = self._ask("intern_atom", 0, len(name), c_char_p(name))
        return int(struct.unpack_from("I", reply, 8)[0]) if reply else 0

    def text(self, window: int, name: bytes) -> bytes:
        """Empty if it has no such property, or has closed meanwhile."""
        reply = self._ask("get_property", 0, window, self.atom(name), 0, 0, _MAX_PROPERTY_WORDS)
        size = struct.unpack_from("I", reply, 16)[0] * reply[1] // 8 if reply else 0
        return reply[_REPLY_HEAD:][:size]

    def numbers(self, window: int, name: bytes) -> list[int]:
        data = self.text(window, name)
        return list(struct.unpack_from(f"{len(data) // 4}I", data))

    def tell_manager(self, window: int, message: bytes, value: int) -> None:
        event = struct.pack("BBHIII16x", _CLIENT_MESSAGE, 32, 0, window, self.atom(message), value)
        self._xcb.xcb_send_event(self._line, 0, self.root, _TO_THE_WINDOW_MANAGER, c_char_p(event))
        self.atom(message)  # A round trip, or the server might drop it with the connection.

    def close(self) -> None:
        self._xcb.xcb_disconnect(self._line)

    def _ask(self, request: str, *arguments: object) -> bytes:
        cookie = getattr(self._xcb, f"xcb_{request}")(self._line, *arguments)
        if not (reply := getattr(self._xcb, f"xcb_{request}_reply")(self._line, cookie, None)):
            return b""
        words = c_uint32.from_address(reply + 4).value
        data = ctypes.string_at(reply, _REPLY_HEAD + 4 * words)
        ctypes.CDLL(None).free(c_void_p(reply))
        return data


def windows() -> list[Window]:
    with closing(_Display()) as display:
        return [
            _window(display, each) for each in display.numbers(display.root, b"_NET_CLIENT_LIST")
        ]


def activate(window: int) -> None:
    """It also restores the window, and turns to its workspace."""
    with closing(_Display()) as display:
        for workspace in display.numbers(window, b"_NET_WM_DESKTOP"):
            if workspace != _EVERY_WORKSPACE:
                display.tell_manager(display.root, b"_NET_CURRENT_DESKTOP", workspace)
        display.tell_manager(window, b"_NET_ACTIVE_WINDOW", _FOR_THE_PERSON)


def _window(display: _Display, window: int) -> Window:
    pid = next(iter(display.numbers(window, b"_NET_WM_PID")), None)
    title = display.text(window, b"_NET_WM_NAME") or display.text(window, b"WM_NAME")
    return Window(window, pid, title.decode(errors="replace"))
