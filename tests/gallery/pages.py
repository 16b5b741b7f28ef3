"""Scenes of the inbox's other pages."""

import pytest

from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.bots.rows import room_key, run_key
from tests.hub.permits.test_rules import check
from tests.support.crowds import crowd
from tests.support.rosters import hosted_model
from tests.support.wakes import WakingBot, offered, pass_time

POSTS = {
    "@receipts is the VAT return ready?": 0.9,
    "Why did the loss go up?": 0.84,
    "Ship it.": 0.4,
}


def bots(gallery):
    inbox, page = gallery.desktop.inbox, gallery.desktop.inbox.bots
    inbox.tabs.setCurrentWidget(page)
    crowd(gallery.hub)
    home = gallery.hub.home
    with (
        pytest.MonkeyPatch.context() as patch,
        hosted_model(home, patch, "roomRouting") as model,
    ):
        model.favourite = "nightly-train"
        for text, sureness in POSTS.items():
            model.probability = sureness
            gallery.hub.person.post("/v1/rooms/posts", json={"room": "Shop", "text": text})
    home.set("decision_model.backend", "embedded")
    home.switch("riskCheck", True)
    gallery.hub.person.put("/v1/stops", json={"run": "circles"})
    gallery.settle()
    keys = {"working": run_key("conversation"), "stopped": run_key("circles")}
    for name, key in (keys | {"room": room_key("Shop")}).items():
        page.list.select(key)
        page.list.picked.emit(key)
        gallery.take(f"bots-{name}")
    page.view.edit.click()
    gallery.take("bots-room-dialog", dialog := page.findChild(RoomDialog))
    dialog.reject()


def wakes(gallery):
    hub, inbox = gallery.hub, gallery.desktop.inbox
    inbox.tabs.setCurrentWidget(inbox.wakes)
    gallery.take("wakes-empty")
    missed = WakingBot(hub, "receipts").set_due("march", notes="See if the mailbox lets me in.")
    offered(hub)
    pass_time(hub, seconds=31)
    bot = WakingBot(hub, "releaser")
    bot.set_due("release-2.4", notes="See whether CI passed.", max_attempts=5, deadline="in 6h")
    bot.consume()
    notes = "The macOS job was still queued. If it is green now, tag v2.4 and publish."
    for name, wake in (("set", bot.set("release-2.4", notes=notes)), ("missed", missed)):
        gallery.settle()
        inbox.wakes.list.select(wake["id"])
        inbox.wakes.list.picked.emit(wake["id"])
        gallery.take(f"wakes-{name}")


def rules(gallery):
    hub, inbox = gallery.hub, gallery.desktop.inbox
    hub.answer(check(hub, "cargo build")["request"], remember={"prefix": "cargo build"})
    check(hub, "cargo build --release")
    commands = ("npm run test:unit -- --ci", "make docs", "git push --force origin main")
    first, *_ = [check(hub, command)["request"] for command in commands]
    gallery.settle()
    gallery.desktop.show_inbox(first["id"])
    inbox.waiting.detail.view.remembering.always.setChecked(True)
    gallery.take("remember")
    inbox.waiting.list.selectAll()
    gallery.take("several")
    inbox.tabs.setCurrentWidget(inbox.rules)
    gallery.take("rules")


def insight(gallery):
    hub, inbox = gallery.hub, gallery.desktop.inbox
    hub.clock.skip(days=-9)
    hub.answer(check(hub, "make docs")["request"], remember={})
    for day in range(9):
        for number in range(2 + day % 3):
            request = check(hub, f"npm test -- {number}")["request"]
            hub.clock.skip(seconds=20 * (day + 1))
            hub.answer(request)
        check(hub, "make docs")
        hub.clock.skip(hours=23.5)
    inbox.tabs.setCurrentWidget(inbox.history)
    gallery.take("insight")
