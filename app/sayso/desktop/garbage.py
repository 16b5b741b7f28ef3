"""Freeing the tray's memory, on Qt's thread alone."""

import gc

from PySide6.QtCore import QObject, QTimer

from sayso.system.memory import TRIM_SECONDS, trim_heap


def free_memory_regularly(parent: QObject) -> QTimer:
    """Python collects on whichever thread is running, and a QObject deleted there can crash Qt."""
    gc.disable()
    timer = QTimer(parent, interval=1_000 * TRIM_SECONDS)
    timer.timeout.connect(_free_memory)
    timer.start()
    return timer


def _free_memory() -> None:
    if gc.get_count()[0] > gc.get_threshold()[0]:  # An idle tray has nothing to collect.
        gc.collect()
    trim_heap()
