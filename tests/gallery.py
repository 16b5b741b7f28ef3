"""Pictures of every window and state, light and dark: `python -m tests.gallery [FOLDER]`.

Set QT_SCALE_FACTOR=2 for twice the size.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from sayso.client.connection import Connection
from sayso.desktop.app import Desktop
from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.bots.rows import room_key, run_key
from sayso.desktop.settings.notes_page import NotesPage
from tests.support.crowds import crowd
from tests.support.desktops import SCREENSHOTS
from tests.support.homes import ROOT, Home, payload, reply_of
from tests.support.hubs import ThreadHub
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyServer
from tests.support.rosters import hosted_model
from tests.support.telegram import TOKEN, TelegramServer
from tests.support.turns import write_skills
from tests.support.wakes import WakingBot, offered, pass_time

REVIEW = """The sweep's best run reaches **0.41** validation loss. I propose the full run tonight.

| Plan | Hours | Cost |
|---|---|---|
| 8 GPUs | 11 | $310 |
| 4 GPUs | 21 | $296 |
"""
RUNS = "run;learning rate;loss\n007;0,0003;0,41\n008;0,001;0,47\n009;0,003;0,92\n"
FORM = [
    {
        "id": "plan",
        "prompt": "Which plan?",
        "other": True,
        "options": [{"value": "8 GPUs", "starts": "Starts now, ends by 07:00"}, "4 GPUs"],
    },
    {
        "id": "nodes",
        "prompt": "On which nodes?",
        "type": "pick",
        "multiple": True,
        "options": [f"gpu-{number:04}" for number in range(5_000)],
    },
    {"id": "sure", "prompt": "How sure?", "type": "score", "options": ["Guess", "Likely", "Sure"]},
]
POSTS = {
    "@receipts is the VAT return ready?": 0.9,
    "Why did the loss go up?": 0.84,
    "Ship it.": 0.4,
}


def dark():
    palette = QPalette(QColor("#35383d"), QColor("#2a2c30"))
    for role, colour in (("Base", "#1f2023"), ("Highlight", "#4d8df6"), ("Link", "#7fb0ff")):
        palette.setColor(getattr(QPalette.ColorRole, role), QColor(colour))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#a0a4ab"))
    return palette


class Gallery:
    def __init__(self, hub, folder):
        self.hub, self.folder = hub, folder
        self.desktop = Desktop(hub.home.paths, Connection(token=hub.approver_token))
        self.palettes = {"light": QApplication.palette(), "dark": dark()}

    def settle(self, milliseconds=900):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def take(self, name, widget=None):
        self.settle()
        for look, palette in reversed(self.palettes.items()):
            QApplication.setPalette(palette)
            self.settle(100)
            (widget or self.desktop.inbox).grab().save(str(self.folder / f"{name}-{look}.png"))

    def show(self, name, item):
        self.settle(200)
        self.desktop.show_inbox(item["id"])
        self.take(name)

    def held(self, nth, tool, arguments, event="PermissionRequest"):
        changes = {"tool_name": tool, "tool_input": arguments, "cwd": "/home/me/code/shop-api"}
        self.hub.home.hook(payload(event, **changes))
        return self.hub.opened(nth)

    def requests(self):
        hub = self.hub
        push = {"command": "git push --force origin main", "description": "Tidy the history"}
        push = self.held(1, "Bash", push, "PreToolUse")
        evidence = {
            "outputs": [
                {"name": "Sweep", "value": "24 runs"},
                {"name": "Eval", "status": "failed"},
            ],
            "spend": [{"name": "GPU time", "amount": 310, "ceiling": 400, "unit": "USD"}],
            "files": [{"name": "runs.csv", "text": RUNS}],
        }
        launch = hub.ask("Launch 8 GPUs?", bot="nightly-train", review=REVIEW, evidence=evidence)
        hub.notify(
            "The mailbox refused my sign-in, so nothing was filed.",
            "needs-attention",
            bot="receipts",
        )
        self.show("command", push)
        self.show("evidence", launch)
        self.show("form", hub.ask("Plan the full run", bot="nightly-train", questions=FORM))
        edit = {
            "file_path": "app.py",
            "old_string": "port = 80\nrun()",
            "new_string": "port = 8080\nrun()",
        }
        self.show("edit", self.held(4, "Edit", edit))
        self.show(
            "marks",
            self.held(5, "Bash", {"command": "echo ok\u202e; rm\u200b -rf x\r" + "y" * 200}),
        )
        secret = [{"id": "secret", "type": "secret", "destination": "the file /home/me/.npm-token"}]
        self.show(
            "secret", hub.ask("The npm token, to publish", questions=secret, public_key="09" * 32)
        )
        self.show(
            "scripts", hub.ask("نشر الإصدار الجديد؟ 新しい版を公開しますか " * 4, bot="W" * 200)
        )
        hub.answer(push, "no", note="Open a pull request instead")
        self.show("history", push)

    def notices(self):
        for number in range(6):
            step = {"tool_use_id": f"call-{number}", "tool_input": {"command": "npm test"}}
            reply_of(self.hub.home.hook(payload("PostToolUseFailure", **step)))
        self.show("stuck", self.hub.posted(2))

    def welcome(self):
        self.desktop.show_welcome()
        window = self.desktop.welcome
        self.take("welcome", window)
        for step in (*list(window.agents.values())[:2], window.notification):
            step.button.click()
            self.settle()
        self.take("welcome-used", window)
        self.desktop.cards.clear()

    def notes(self):
        home, shop = self.hub.home, "/home/me/code/shop-api"
        for text in ("Staging deploys need the VPN.", "Prices are kept in cents.\n" * 40):
            note = {"bot": "Claude Code · shop-api", "project": shop, "text": text}
            self.hub.bot.post("/v1/notes", json=note)
        skills = str(write_skills(home.user / "skills"))
        home.set("folders.skills", [skills, "/media/backup/skills"])
        home.set("folders.notes", {shop: [skills]})
        self.desktop.show_settings()
        window = self.desktop.settings
        window.tabs.setCurrentWidget(page := window.findChild(NotesPage))
        self.settle()
        page.list.setCurrentRow(0)
        self.take("settings-notes-filled", window)

    def bots(self):
        inbox, page = self.desktop.inbox, self.desktop.inbox.bots
        inbox.tabs.setCurrentWidget(page)
        crowd(self.hub)
        home = self.hub.home
        with (
            pytest.MonkeyPatch.context() as patch,
            hosted_model(home, patch, "roomRouting") as model,
        ):
            model.favourite = "nightly-train"
            for text, sureness in POSTS.items():
                model.probability = sureness
                self.hub.person.post("/v1/rooms/posts", json={"room": "Shop", "text": text})
        home.set("decision_model.backend", "embedded")
        home.switch("riskCheck", True)
        self.hub.person.put("/v1/stops", json={"run": "circles"})
        self.settle()
        keys = {"working": run_key("conversation"), "stopped": run_key("circles")}
        for name, key in (keys | {"room": room_key("Shop")}).items():
            page.list.select(key)
            page.list.picked.emit(key)
            self.take(f"bots-{name}")
        page.view.edit.click()
        self.take("bots-room-dialog", dialog := page.findChild(RoomDialog))
        dialog.reject()

    def wakes(self):
        hub, inbox = self.hub, self.desktop.inbox
        inbox.tabs.setCurrentWidget(inbox.wakes)
        self.take("wakes-empty")
        missed = WakingBot(hub, "receipts").set_due("march", notes="See if the mailbox lets me in.")
        offered(hub)
        pass_time(hub, seconds=31)
        bot = WakingBot(hub, "releaser")
        bot.set_due("release-2.4", notes="See whether CI passed.", max_attempts=5, deadline="in 6h")
        bot.consume()
        notes = "The macOS job was still queued. If it is green now, tag v2.4 and publish."
        for name, wake in (("set", bot.set("release-2.4", notes=notes)), ("missed", missed)):
            self.settle()
            inbox.wakes.list.select(wake["id"])
            inbox.wakes.list.picked.emit(wake["id"])
            self.take(f"wakes-{name}")

    def settings(self):
        self.desktop.show_settings()
        window = self.desktop.settings
        for index in range(window.tabs.count()):
            window.tabs.setCurrentIndex(index)
            self.take(f"settings-{window.tabs.tabText(index).lower().replace(' ', '-')}", window)
        window.tabs.setCurrentWidget(window.model)
        self.hub.home.set("decision_model.backend", "typesafe")
        self.take("settings-hosted", window)
        self.hub.home.set("decision_model.backend", "embedded")
        self.phone(window)

    def phone(self, window):
        os.environ.update(PAIRING_ENVIRONMENT, SAYSO_TELEGRAM_TOKEN=TOKEN)
        with closing(NtfyServer()) as ntfy, closing(TelegramServer()) as telegram:
            telegram.pair(self.hub)
            self.hub.home.set("phone.ntfy", {"enabled": True, "url": ntfy.url})
            window.tabs.setCurrentWidget(window.phone)
            self.settle()
            window.phone.panels["ntfy"].pair.click()
            self.take("settings-pairing", window)
            self.hub.home.set("phone", {})


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else SCREENSHOTS
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, closing(Home(Path(scratch))) as home:
        os.environ.update(home.environment, QT_QPA_PLATFORM="offscreen")
        os.environ["PATH"] += f"{os.pathsep}{ROOT / '.tools/agents/node_modules/.bin'}"
        app = QApplication([])
        hub = ThreadHub(home)
        gallery = Gallery(hub, folder)
        gallery.desktop.show_inbox()
        gallery.desktop.inbox.resize(960, 640)
        gallery.take("empty")
        gallery.welcome()
        gallery.requests()
        gallery.take("card", next(iter(gallery.desktop.cards.showing.values())))
        gallery.notices()
        gallery.bots()
        gallery.wakes()
        gallery.settings()
        gallery.notes()
        for number in range(200):
            last = hub.ask(f"Retry job {number}?", bot=f"worker-{number % 7}")
        gallery.show("many", last)
        hub.close()
        gallery.take("offline")
        gallery.desktop.close()
        app.quit()


if __name__ == "__main__":
    main()
