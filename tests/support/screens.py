"""The desktop in this process, off screen, against a real hub."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTextEdit

from sayso.client.connection import Connection
from sayso.desktop.app import Desktop
from sayso.desktop.queue import run_key
from tests.support.waiting import PATIENCE


class Screen:
    """No notification server is in reach, so alerts become cards."""

    def __init__(self, hub, qtbot):
        self.hub, self.qtbot = hub, qtbot
        self.start()

    def start(self):
        self.desktop = Desktop(self.hub.home.paths, Connection(token=self.hub.approver_token))
        self.until(lambda: self.desktop.link.is_online)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1_000)

    @property
    def page(self):
        return self.desktop.inbox.queue

    @property
    def view(self):
        return self.page.detail.view

    @property
    def cards(self):
        return self.desktop.cards.showing

    def receive(self, item):
        self.until(lambda: item["id"] in self.desktop.link.waiting)
        return item

    def open(self, item):
        self.desktop.show_inbox(self.receive(item)["id"])
        self.until(lambda: self.page.list.current_id == item["id"])
        return self.view

    def choose(self, run):
        """Select an agent's row, as the person would, and return its view."""
        owner, rows = run_key(self.desktop.link, run), self.page.list
        self.desktop.inbox.show()
        self.until(lambda: owner in [row.owner for row in rows.rows])
        rows.select(key := next(row.id for row in rows.rows if row.owner == owner))
        rows.picked.emit(key)
        return self.view

    def turn_to(self, name):
        """Open the main window at the page of this name."""
        self.desktop.show_inbox()
        self.desktop.inbox.turn_to(page := getattr(self.desktop.inbox, name))
        return page

    def press(self, button):
        self.until(button.isEnabled)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def ended(self, request):
        self.until(lambda: request["id"] not in self.desktop.link.waiting)
        return self.hub.get(request)

    def restart(self):
        self.close()
        self.start()

    def close(self):
        self.desktop.close()


def texts(widget):
    labels = [each.text() for each in widget.findChildren(QLabel)]
    return "\n".join(labels + [each.toPlainText() for each in widget.findChildren(QTextEdit)])


def pick(field, *entries):
    """Search for each entry of a long list, and click it."""
    for entry in entries:
        field.search.setText(entry)
        while not (row := field.list.visualRect(field.list.model().index(0))).isValid():
            assert field.list.model().rowCount()
            QTest.qWait(1)  # It is laid out in batches.
        QTest.mouseClick(field.list.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
