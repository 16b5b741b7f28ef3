"""Open the real inbox window once, off screen, and print how long each step took, as JSON.

`tests.bench.hub` runs this in a new process each time, so that the window's imports count too.
"""

import json
import os
import time

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from sayso.client.connection import Connection
from sayso.desktop.app import Desktop
from sayso.system.paths import Paths
from tests.support.waiting import PATIENCE


def seconds_until(is_shown, since):
    while not is_shown():
        assert time.perf_counter() - since < PATIENCE
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()  # Paints it.
    return time.perf_counter() - since


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    application.startTimer(100)  # Ends a wait for events that never come.
    desktop = Desktop(Paths.from_environment(), Connection())
    seconds_until(lambda: desktop.link.is_online and desktop.hubs.count, time.perf_counter())

    started = time.perf_counter()
    desktop.show_inbox()
    window = desktop.inbox
    opened = seconds_until(
        lambda: window.windowHandle().isExposed() and window.queue.detail.shown, started
    )
    started, activity = time.perf_counter(), window.activity
    window.turn_to(activity)
    listed = seconds_until(activity.table.count, started)
    activity.show_insight()
    charted = seconds_until(lambda: activity.insight.rule_buttons, started)
    times = {"Inbox window open": opened, "Activity listed": listed, "Insight drawn": charted}
    print(json.dumps(times))
    desktop.close()


if __name__ == "__main__":
    main()
