"""A connection to this process's X display.

It calls libxcb, which Qt needs anyway, so that no other program has to be installed.
"""

import ctypes
import struct
from ctypes import c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_void_p

_REPLY_HEAD_BYTES = 32
_MAX_PROPERTY_WORDS = 4_096
_CLIENT_MESSAGE = 33
_TO_THE_WINDOW_MANAGER = 1 << 19 | 1 << 20  # SubstructureNotify and SubstructureRedirect.
_KEY_PRESS = 2
_ASYNCHRONOUS = 1
_CHECKED = 1
_SCREEN_SAVER_QUERY_INFO = 1


class _Screens(ctypes.Structure):
    _fields_ = (("root", ctypes.POINTER(c_uint32)), ("left", c_uint32), ("index", c_uint32))


class _Extension(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("global_id", c_int))


class _RequestKind(ctypes.Structure):
    _fields_ = (
        ("parts", c_size_t),
        ("extension", ctypes.POINTER(_Extension)),
        ("opcode", c_uint8),
        ("has_no_reply", c_uint8),
    )


class _Buffer(ctypes.Structure):
    _fields_ = (("start", c_void_p), ("size", c_size_t))


_SCREEN_SAVER = _Extension(b"MIT-SCREEN-SAVER")


class Display:
    """Its methods raise OSError."""

    def __init__(self) -> None:
        self._xcb = ctypes.CDLL("libxcb.so.1")
        for name in ("connect", "get_setup", "wait_for_reply", "request_check", "poll_for_event"):
            getattr(self._xcb, f"xcb_{name}").restype = c_void_p
        self._xcb.xcb_setup_roots_iterator.restype = _Screens
        self._connection = c_void_p(self._xcb.xcb_connect(None, None))
        if self._xcb.xcb_connection_has_error(self._connection):
            self.close()
            raise OSError("there is no X display")
        setup = c_void_p(self._xcb.xcb_get_setup(self._connection))
        self._keycodes = ctypes.string_at(setup, 36)[34:]  # The lowest and the highest.
        self.root: int = self._xcb.xcb_setup_roots_iterator(setup).root[0]

    def atom(self, name: bytes) -> int:
        reply = self._ask("intern_atom", 0, len(name), c_char_p(name))
        return int(struct.unpack_from("I", reply, 8)[0]) if reply else 0

    def text(self, window: int, name: bytes) -> bytes:
        """Empty if it has no such property, or has closed meanwhile."""
        reply = self._ask("get_property", 0, window, self.atom(name), 0, 0, _MAX_PROPERTY_WORDS)
        size = struct.unpack_from("I", reply, 16)[0] * reply[1] // 8 if reply else 0
        return reply[_REPLY_HEAD_BYTES:][:size]

    def numbers(self, window: int, name: bytes) -> list[int]:
        data = self.text(window, name)
        return list(struct.unpack_from(f"{len(data) // 4}I", data))

    def tell_manager(self, window: int, message: bytes, value: int) -> None:
        event = struct.pack("BBHIII16x", _CLIENT_MESSAGE, 32, 0, window, self.atom(message), value)
        self._xcb.xcb_send_event(
            self._connection, 0, self.root, _TO_THE_WINDOW_MANAGER, c_char_p(event)
        )
        self.atom(message)  # A round trip, or the server might drop it with the connection.

    def idle_seconds(self) -> float:
        """How long ago the keyboard or the pointer was last used."""
        # By hand, since Qt does not bring the library for this extension.
        request = ctypes.create_string_buffer(struct.pack("4xI", self.root), 8)
        kind = _RequestKind(1, ctypes.pointer(_SCREEN_SAVER), _SCREEN_SAVER_QUERY_INFO, 0)
        buffers = (_Buffer * 3)()  # libxcb uses the two before ours.
        buffers[2] = _Buffer(ctypes.addressof(request), len(request))
        ours = ctypes.byref(buffers, 2 * ctypes.sizeof(_Buffer))
        sent = self._xcb.xcb_send_request(self._connection, _CHECKED, ours, ctypes.byref(kind))
        if not (reply := self._reply(sent)):
            raise OSError("the X server does not tell the idle time")
        return int(struct.unpack_from("I", reply, 16)[0]) / 1_000

    def keycode(self, keysym: int) -> int:
        first, last = self._keycodes
        reply = self._ask("get_keyboard_mapping", first, last - first + 1)
        keysyms = [each for (each,) in struct.iter_unpack("I", reply[_REPLY_HEAD_BYTES:])]
        if keysym not in keysyms:
            raise OSError("the keyboard has no such key")
        return first + keysyms.index(keysym) // reply[1]

    def grab_key(self, keycode: int, modifiers: int) -> None:
        """Get this key's presses, whichever window has the focus, until `close`."""
        sent = self._xcb.xcb_grab_key_checked(
            self._connection, 0, self.root, modifiers, keycode, _ASYNCHRONOUS, _ASYNCHRONOUS
        )
        if error := self._xcb.xcb_request_check(self._connection, sent):
            _free(error)
            raise OSError("another program uses these keys")

    def take_key_presses(self) -> int:
        """Read the events that have come, and count the key presses among them."""
        presses = 0
        while event := self._xcb.xcb_poll_for_event(self._connection):
            presses += c_uint8.from_address(event).value == _KEY_PRESS
            _free(event)
        return presses

    def fileno(self) -> int:
        return int(self._xcb.xcb_get_file_descriptor(self._connection))

    def close(self) -> None:
        self._xcb.xcb_disconnect(self._connection)

    def _ask(self, request: str, *arguments: object) -> bytes:
        return self._reply(getattr(self._xcb, f"xcb_{request}")(self._connection, *arguments))

    def _reply(self, request_number: int) -> bytes:
        if not (reply := self._xcb.xcb_wait_for_reply(self._connection, request_number, None)):
            return b""
        words = c_uint32.from_address(reply + 4).value
        data = ctypes.string_at(reply, _REPLY_HEAD_BYTES + 4 * words)
        _free(reply)
        return data


def _free(address: int) -> None:
    ctypes.CDLL(None).free(c_void_p(address))
