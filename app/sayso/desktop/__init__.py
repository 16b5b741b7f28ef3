"""All of Qt: the tray, notifications, the inbox and settings."""

import builtins
from importlib import import_module


def load_qt() -> None:
    """Import PySide, without its hook on all later imports.

    WORKAROUND: the hook serves `__feature__`, which Sayso does not use, and keeps the source of
    every module in memory: 13 MiB in the tray. https://bugreports.qt.io/browse/PYSIDE-2029
    """
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import
