"""Settings → Phone."""

from PySide6.QtWidgets import QWidget

from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences


class PhonePage(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
