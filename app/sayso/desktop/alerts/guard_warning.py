"""Telling the person that a fault has stopped the checking of their agents' calls."""

from PySide6.QtCore import QObject, QTimer

from sayso.core.text import capitalised, one_line
from sayso.desktop.alerts.surfaces import Surfaces
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.link import HubLink

GRACE_MS = 15_000  # A restart of the hub is over by then.

_KEY = "not-guarding"


def why_not_guarding(link: HubLink) -> str | None:
    if not link.is_online:
        return link.trouble
    return link.model.not_guarding if link.model else None


class GuardWarning(QObject):
    """It alerts once for each stretch. What the person switched off themselves is no fault."""

    def __init__(self, link: HubLink, surfaces: Surfaces) -> None:
        super().__init__(surfaces)
        self._link = link
        self._surfaces = surfaces
        self._has_fault = False
        self.timer = QTimer(self, singleShot=True, interval=GRACE_MS)
        self.timer.timeout.connect(self._warn)
        link.changed.connect(self._on_changed)

    def _on_changed(self) -> None:
        link = self._link
        has_fault = bool(
            why_not_guarding(link) and (link.trouble or (link.model and link.model.trouble))
        )
        if has_fault and not self._has_fault:
            self.timer.start()
        elif not has_fault:
            self.timer.stop()
            self._surfaces.remove(_KEY)
        self._has_fault = has_fault

    def _warn(self) -> None:
        why = capitalised(one_line(why_not_guarding(self._link) or ""))
        self._surfaces.show(Alert(_KEY, "Sayso is not guarding your agents", why, stays=True))
