from contextlib import closing

import pytest

from tests.support.desktops import Desktop, Tray


@pytest.fixture
def desktop(home, request):
    """Parametrize it indirectly with the parts to leave out."""
    with closing(Desktop(home, getattr(request, "param", ""))) as desktop:
        yield desktop


@pytest.fixture
def tray(home, desktop):
    with closing(Tray(home)) as tray:
        yield tray
