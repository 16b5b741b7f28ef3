"""A desktop off screen, with a hub of its own, to take pictures of."""

import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QColor, QCursor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from sayso.client.connection import Connection
from sayso.desktop.app import Desktop
from sayso.desktop.queue import run_key
from tests.support.desktops import SCREENSHOTS
from tests.support.homes import ROOT, Home
from tests.support.hubs import ThreadHub


def palette(window, base, text, placeholder, accent):
    made = QPalette(QColor(window), QColor(window))
    roles = {"Base": base, "PlaceholderText": placeholder, "Accent": accent, "Highlight": accent}
    for role, colour in (roles | dict.fromkeys(("Text", "WindowText", "ButtonText"), text)).items():
        made.setColor(getattr(QPalette.ColorRole, role), QColor(colour))
    return made


def use_picture_fonts():
    """Debian's fonts-inter, where it is installed, stands in for a desktop's own font."""
    font = QFont("Inter", 10)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    QApplication.setFont(font)


class Gallery:
    def __init__(self, hub):
        self.hub = hub
        self.desktop = Desktop(hub.home.paths, Connection(token=hub.approver_token))
        self.seen = set()
        self.desktop.link.arrived.connect(lambda item: self.seen.add(item.id))
        QCursor.setPos(9_999, 9_999)  # So that it points at nothing.
        self.desktop.show_inbox()
        self.desktop.inbox.resize(1000, 640)
        self.palettes = {
            "light": palette("#f5f6f7", "#ffffff", "#1b1d21", "#6b7079", "#2563d9"),
            "dark": palette("#2a2c30", "#1e2024", "#eceef1", "#9a9fa8", "#4d8df6"),
        }

    def settle(self, milliseconds=900):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def take(self, name, widget=None):
        self.settle()
        for look, colours in reversed(self.palettes.items()):
            QApplication.setPalette(colours)
            self.settle(100)
            (widget or self.desktop.inbox).grab().save(str(SCREENSHOTS / f"{name}-{look}.png"))

    def show(self, name, item):
        while item["id"] not in self.seen:
            self.settle(50)
        self.desktop.show_inbox(item["id"])
        self.take(name)

    def judge_endings(self):
        """As it is shipped. A scratch home has the language model switched off."""
        self.hub.home.switch("taskOutcome", True)
        self.hub.person.post("/v1/model/test", timeout=300).raise_for_status()

    def turn_to(self, name):
        inbox = self.desktop.inbox
        inbox.turn_to(inbox.queue)
        inbox.turn_to(page := getattr(inbox, name))
        return page

    def choose(self, run):
        self.settle()
        owner = run_key(self.desktop.link, run)
        while not (keys := [each.key for each in self.desktop.hubs.queue if each.run_key == owner]):
            self.settle(50)
        self.desktop.show_inbox(keys[0])


@contextmanager
def new_gallery():
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Home(Path(scratch))) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in home.environment.items():
            patch.setenv(name, value)
        patch.setenv("PATH", str(ROOT / ".tools/agents/node_modules/.bin"), prepend=os.pathsep)
        with closing(ThreadHub(home)) as hub, closing((gallery := Gallery(hub)).desktop):
            yield gallery
