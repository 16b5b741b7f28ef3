from contextlib import closing

import pytest

from tests.platforms import screen
from tests.platforms.machine import Machine


def pytest_collection_modifyitems(items):
    def runs_here(item):
        return all(screen.DESKTOP in mark.args for mark in item.iter_markers("on"))

    items[:] = filter(runs_here, items)


@pytest.fixture
def machine(request):
    with closing(Machine()) as machine:
        yield machine
        screen.keep_picture(f"end-of-{request.node.name}")
