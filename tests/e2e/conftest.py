from contextlib import closing

import pytest

from tests.support.desktops import Desktop, Tray
from tests.support.waiting import eventually


@pytest.fixture
def desktop(home, request):
    """Parametrize it indirectly with the parts to leave out."""
    with closing(Desktop(home, getattr(request, "param", ""))) as desktop:
        yield desktop


@pytest.fixture
def tray(home, desktop):
    with closing(Tray(home)) as tray:
        yield tray


@pytest.fixture
def xterm(home, desktop, monkeypatch):
    """Opens one, and gives its process and its window once that has the focus."""
    for name in ("DISPLAY", "XAUTHORITY"):
        monkeypatch.setenv(name, home.environment[name])

    def start(title, *command):
        process = home.start("xterm", "-fa", "Monospace", "-T", title, "-e", *command)
        window = desktop.window(title)
        eventually(lambda: desktop.active_window == window)
        return process, window

    return start
