"""The windows of this process's X display, as its window manager lists them (EWMH)."""

from contextlib import closing

from sayso.system.terminals.choosing import Window
from sayso.system.x11 import Display

_EVERY_WORKSPACE = 0xFFFFFFFF
_FOR_THE_PERSON = 2  # As a pager says it, so that no guard against focus stealing applies.


def windows() -> list[Window]:
    with closing(Display()) as display:
        return [
            _window(display, each) for each in display.numbers(display.root, b"_NET_CLIENT_LIST")
        ]


def activate(window: int) -> None:
    """It also restores the window, and turns to its workspace."""
    with closing(Display()) as display:
        for workspace in display.numbers(window, b"_NET_WM_DESKTOP"):
            if workspace != _EVERY_WORKSPACE:
                display.tell_manager(display.root, b"_NET_CURRENT_DESKTOP", workspace)
        display.tell_manager(window, b"_NET_ACTIVE_WINDOW", _FOR_THE_PERSON)


def is_in_use(window: int, max_idle_seconds: float) -> bool:
    with closing(Display()) as display:
        has_focus = display.numbers(display.root, b"_NET_ACTIVE_WINDOW")[:1] == [window]
        return has_focus and display.idle_seconds() < max_idle_seconds


def _window(display: Display, window: int) -> Window:
    pid = next(iter(display.numbers(window, b"_NET_WM_PID")), None)
    title = display.text(window, b"_NET_WM_NAME") or display.text(window, b"WM_NAME")
    return Window(window, pid, title.decode(errors="replace"))
