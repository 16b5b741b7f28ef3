"""What the tray runs beside its windows starts, recovers and ends cleanly."""

import gc
import threading
import tracemalloc
import warnings
import weakref
from contextlib import closing

from PySide6.QtCore import QObject

from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.desktop import hub_process
from sayso.desktop.background import Background
from sayso.desktop.garbage import free_memory_regularly
from sayso.desktop.link import HubLink
from tests.support.waiting import PATIENCE


def test_closing_in_the_middle_of_requests_leaves_no_socket_open(hub, qapp):
    async def keep_asking(connection, started):
        started.set()
        while True:
            await connection.send("GET", "/health")

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for clients in [1, 2, 3, 5] * 10:
            background, connection, started = Background(), Connection(hub.url), threading.Event()
            for _ in range(clients):
                background.run(keep_asking(connection, started))
            started.wait()
            background.close(connection.close())
        gc.collect()
    assert [str(each.message) for each in caught] == []


def test_a_fetched_file_is_freed_with_no_garbage_collection(qtbot, hub):
    """An idle tray makes too few objects to start one."""
    size, fetched = 5_000_000, []
    stored = hub.bot.post("/v1/files", content=bytes(size)).json()
    request = hub.ask(evidence={"files": [{"name": "zeros", **stored}]})
    background, approver = Background(), Approver(Connection(hub.url, hub.approver_token))
    assert not gc.isenabled()
    tracemalloc.start()
    try:
        fetching = approver.file(request["id"], stored["sha256"])
        background.run(fetching, lambda data: fetched.append(len(data)))
        qtbot.waitUntil(lambda: fetched == [size], timeout=PATIENCE * 1_000)
        qtbot.waitUntil(lambda: tracemalloc.get_traced_memory()[0] < size, timeout=PATIENCE * 1_000)
    finally:
        tracemalloc.stop()
        background.close(approver.hub.close())


def test_a_qt_object_in_a_cycle_is_deleted_on_qts_thread(qtbot):
    async def make_many_objects():
        return [[] for _ in range(100_000)]

    parent, deleted_on = QObject(), []
    gc.enable()  # As it is when the tray starts.
    timer = free_memory_regularly(parent)
    lost = QObject()
    lost.itself = lost
    weakref.finalize(lost, lambda: deleted_on.append(threading.current_thread()))
    del lost
    with closing(Background()) as background:
        made = background.run(make_many_objects())
        made.result(PATIENCE)
        timer.setInterval(0)
        qtbot.waitUntil(lambda: bool(deleted_on), timeout=PATIENCE * 1_000)
    timer.stop()
    assert deleted_on == [threading.main_thread()]


def test_a_hub_that_cannot_be_started_is_reported_and_tried_again(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(hub_process, "sayso_command", lambda: [str(tmp_path / "moved")])
    process, failures = hub_process.HubProcess(), []
    process.failed.connect(failures.append)
    process.start()
    qtbot.waitUntil(lambda: len(failures) >= 2, timeout=PATIENCE * 1_000)
    process.stop()
    assert failures[0].startswith(f"cannot run {tmp_path / 'moved'}: ")


def test_the_link_reconnects_after_an_unexpected_error(qtbot, hub, caplog):
    class FailsOnce(Approver):
        def events(self, after):
            self.events = super().events
            raise KeyError("a bug")

    background = Background()
    link = HubLink(FailsOnce(Connection(hub.url, hub.approver_token)), background)
    with qtbot.waitSignal(link.lost, timeout=PATIENCE * 1_000):
        link.start(0)
    request = hub.ask()
    qtbot.waitUntil(lambda: request["id"] in link.waiting, timeout=PATIENCE * 1_000)
    background.close(link.approver.hub.close())
    assert "a bug" in caplog.text
    caplog.clear()
