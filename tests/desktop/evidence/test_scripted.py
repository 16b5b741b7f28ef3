import contextlib
import os
import subprocess
import sys
from pathlib import Path
from string import Template

import psutil
import pytest

from sayso.desktop.evidence.scripted import launcher
from tests.desktop.evidence.looking import buttons, press, words

HERE = Path(__file__).parent
PATIENCE_MS = 60_000
WAYS_OUT = {
    *("a connection", "a datagram"),
    *("/stylesheet", "/prefetch", "/background", "/image", "/frame", "/form", "/script"),
    *("/fetch", "/beacon", "/websocket", "/events", "/worker", "/download", "/navigation"),
}


@pytest.fixture
def page(tmp_path, listener, local_picture):
    (tmp_path / "private.js").write_text("got.push('local script')")
    template = Template((HERE / "escapes.html").read_text())
    path = tmp_path / "page.html"
    path.write_text(
        template.substitute(tcp=listener.tcp, udp=listener.udp, folder=tmp_path.as_uri())
    )
    return path


@contextlib.contextmanager
def report_of(mode, page):
    command = [sys.executable, HERE / "run_page.py", mode, page]
    environment = os.environ | {"HOME": str(page.parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        yield process.stdout.readline().strip()


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_control_an_ordinary_engine_takes_every_way_out(qtbot, page, listener):
    def has_heard_all():
        assert not WAYS_OUT - set(listener.heard)

    with report_of("control", page) as report:
        assert report == "got chart, local picture, local script"
        qtbot.waitUntil(has_heard_all, timeout=PATIENCE_MS // 6)


def test_a_sealed_page_draws_its_chart_and_reaches_nothing(page, listener):
    with report_of("sealed", page) as report:
        assert report == "got chart"
    listener.close()
    assert listener.heard == []


def test_the_button_runs_a_child_that_ends_with_the_view(qtbot, show, page, listener):
    others = set(psutil.Process().children(recursive=True))
    frame = show("a.html", page.read_bytes())
    with qtbot.waitSignal(buttons(frame)["Run scripts"].opened, timeout=PATIENCE_MS):
        press(frame, "Run scripts")
    family = set(psutil.Process().children(recursive=True)) - others
    assert len(family) > 1
    frame.deleteLater()
    qtbot.waitUntil(lambda: not any(map(is_alive, family)), timeout=PATIENCE_MS)
    listener.close()
    assert listener.heard == []
    assert "PySide6.QtWebEngineCore" not in sys.modules


def test_an_engine_that_cannot_start_is_reported(qtbot, show, monkeypatch):
    frame = show("a.html", "<script></script>")
    monkeypatch.setenv("QT_QPA_PLATFORM", "missing")
    with qtbot.waitSignal(buttons(frame)["Run scripts"].failed, timeout=PATIENCE_MS):
        press(frame, "Run scripts")
    assert "scripts could not run" in words(frame)
    assert not buttons(frame)["Run scripts"].isChecked()


def test_without_the_extra_the_page_says_what_is_missing(show, monkeypatch):
    monkeypatch.setattr(launcher, "is_installed", lambda: False)
    frame = show("a.html", "<script></script>")
    assert "“html” extra" in words(frame)
    assert "Run scripts" not in buttons(frame)
