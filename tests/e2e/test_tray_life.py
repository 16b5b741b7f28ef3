"""Starting and ending the tray, and the hub with it."""

import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.waiting import PATIENCE, eventually


def test_a_second_start_raises_the_inbox(home, desktop, tray):
    assert home.sayso().returncode == 0
    window = desktop.window()
    eventually(lambda: desktop.active_window == window, "the inbox to get the focus")
    assert len(tray.hub_processes) == 1


def test_a_dead_hub_is_restarted_and_quitting_ends_it(home, desktop, tray):
    request = tray.ask("Before the crash")
    desktop.popup()
    [first] = tray.hub_processes
    first.kill()
    [second] = eventually(lambda: [each for each in tray.hub_processes if each != first])
    tray.await_hub()
    tray.ask("After the crash")
    desktop.popup(2)
    assert [popup.body for popup in desktop.popups] == ["Before the crash", "After the crash"]
    assert tray.get(request)["status"] == "open"

    tray.quit()
    assert not second.is_running()
    assert home.sayso("status").returncode == 4


@pytest.mark.parametrize(("how", "is_noted"), [(signal.SIGINT, True), (signal.SIGTERM, False)])
def test_only_the_persons_own_quit_spares_them_the_news_of_unchecked_calls(
    home, desktop, tray, how, is_noted
):
    tray.ask()
    desktop.popup()  # Its event loop runs.
    tray.process.send_signal(how)
    assert tray.process.wait(PATIENCE) == 0
    assert home.paths.quit_marker.exists() == is_noted


def test_a_deleted_database_is_told_by_the_icon_and_a_notification(home, desktop, tray):
    tray.ask()
    desktop.popup()
    home.database.unlink()
    warning = eventually(lambda: desktop.popups[1:], "the warning", 3 * PATIENCE)[0]
    assert warning.title == "Sayso is not guarding your agents"
    assert "database" in warning.body
    desktop.screenshot("not-guarding")


def test_the_hub_does_not_outlive_a_killed_tray(home, tray):
    tray.process.kill()
    eventually(lambda: home.sayso("status").returncode == 4, "the hub to end")
    tray.start()
    assert tray.ask()["status"] == "open"


@pytest.mark.parametrize("desktop", ["tray"], indirect=True)
def test_with_no_tray_the_window_serves_but_takes_no_focus(desktop, tray):
    tray.ask()
    window = desktop.window(r"Sayso \(1\)")
    assert desktop.active_window != window


def test_a_hub_that_cannot_start_is_explained_in_a_window(home, desktop):
    home.token("agent")
    with closing(sqlite3.connect(home.database)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    process = home.start("sayso")
    assert desktop.window()
    desktop.screenshot("newer-database")
    process.terminate()
    assert process.wait(PATIENCE) == 0
