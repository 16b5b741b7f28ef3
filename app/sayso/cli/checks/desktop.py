"""Whether windows, the tray icon and notifications can be shown."""

import json
import subprocess
import sys
from typing import Any

from sayso.cli.checks.finding import Finding, Health, fault, note, ok
from sayso.core.settings import General
from sayso.core.text import one_line
from sayso.system.display import missing_library, why_no_display

_SURVEY_SECONDS = 30
_TRAY_CURE = "on GNOME, install the AppIndicator extension; elsewhere, add a tray to the panel"
_NOTIFICATION_CURES = {
    "darwin": "use the Sayso.app bundle, and allow it in System Settings → Notifications",
    "win32": "allow Sayso in Settings → System → Notifications",
    "linux": "start a notification server, such as dunst or mako",
}


def tray_and_notifications(general: General) -> list[Finding]:
    if why := why_no_display():
        cure = "`sayso` takes answers in its terminal"
        return [note(part, why.lower(), cure=cure) for part in ("Tray", "Notifications")]
    if missing := missing_library():
        return [Finding("Tray", Health.FAULT, missing)]
    try:
        found = _probe()
    except OSError as error:
        cure = "check DISPLAY and QT_QPA_PLATFORM; QT_DEBUG_PLUGINS=1 makes `sayso` say more"
        return [fault("Tray", f"Qt does not start: {error}", cure=cure)]
    return [_tray(found), _notifications(found, general)]


def _probe() -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "sayso.desktop.probe"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_SURVEY_SECONDS)
        return dict(json.loads(done.stdout))
    except subprocess.TimeoutExpired:
        raise OSError("the desktop did not answer") from None
    except ValueError:
        said = done.stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
        # Python gives the cause last, and Qt first.
        raise OSError(one_line(said[-1 if said[0].startswith("Traceback") else 0], 200)) from None


def _tray(found: dict[str, Any]) -> Finding:
    if not found["is_running"]:
        return fault(
            "Tray", "not running, so nothing alerts you here", cure="start it with `sayso`"
        )
    if not found["has_tray"]:
        return note("Tray", "this desktop has none, so Sayso keeps a window open", cure=_TRAY_CURE)
    return ok("Tray", "running")


def _notifications(found: dict[str, Any], general: General) -> Finding:
    if not general.native_notifications:
        return ok("Notifications", "Sayso shows its own cards, as its settings say")
    if not (problem := found["notification_problem"]):
        return ok("Notifications", "the system shows them")
    cure = _NOTIFICATION_CURES.get(sys.platform, _NOTIFICATION_CURES["linux"])
    return note("Notifications", f"{one_line(problem)}, so Sayso uses its own cards", cure=cure)
