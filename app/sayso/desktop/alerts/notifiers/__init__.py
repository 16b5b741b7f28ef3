"""One notifier for each system's notifications."""

import sys

from sayso.core.errors import Unavailable
from sayso.desktop.alerts.notifiers.base import Listener, Notifier
from sayso.system.programs import IS_BUNDLE

__all__ = ["Listener", "Notifier", "create_notifier"]


def create_notifier(listener: Listener) -> Notifier:
    """Call it on the asyncio thread. It raises whatever the system's libraries raise."""
    if sys.platform == "win32":
        from sayso.desktop.alerts.notifiers.windows import WindowsNotifier

        return WindowsNotifier(listener)
    if sys.platform == "darwin":
        from desktop_notifier.backends.macos_support import is_bundle

        # Outside an app, asking for the notification centre would abort the process. A framework
        # Python is an app too, but its notifications would be named "Python", and would not stay.
        if not (IS_BUNDLE and is_bundle()):
            raise Unavailable("macOS shows Sayso's notifications only for the Sayso.app bundle")
        from sayso.desktop.alerts.notifiers.macos import MacNotifier

        return MacNotifier(listener)
    from sayso.desktop.alerts.notifiers.freedesktop import FreedesktopNotifier

    return FreedesktopNotifier(listener)
