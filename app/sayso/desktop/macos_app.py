"""Making Sayso a menu bar app on macOS. The bundle's Info.plist does the same for the bundle."""

import os

from PySide6.QtCore import QTimer

_NO_TRANSFORM = "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"
_ACCESSORY = 1  # NSApplicationActivationPolicyAccessory: windows, but no Dock icon.
_LAUNCH_MS = 2_000


def before_qt_starts() -> None:
    """Keep Qt from adding a Dock icon and from taking the focus at launch."""
    os.environ[_NO_TRANSFORM] = "1"


def after_qt_started() -> None:
    from rubicon.objc import ObjCClass

    ObjCClass("NSApplication").sharedApplication.setActivationPolicy_(_ACCESSORY)
    # Qt reads it again once launched. A child process with a window must not inherit it.
    QTimer.singleShot(_LAUNCH_MS, lambda: os.environ.pop(_NO_TRANSFORM, None))
