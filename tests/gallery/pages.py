"""Scenes of rooms, and of the main window's other pages."""

import pytest

from sayso.desktop.activity.restore_dialog import RestoreDialog
from sayso.desktop.activity.wording import Offer
from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.rules.dialog import RuleDialog
from tests.hub.permits.test_rules import check
from tests.support.crowds import crowd
from tests.support.rosters import hosted_model
from tests.support.wakes import WakingBot, offered, pass_time
from tests.support.workdays import Agent, force_push

POSTS = {
    "@receipts is the VAT return ready?": 0.9,
    "Why did the loss go up?": 0.84,
    "Ship it.": 0.4,
}


def rooms(gallery):
    page, home = gallery.desktop.inbox.queue, gallery.hub.home
    crowd(gallery.hub)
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
    for name, run in {"steered": "conversation", "stopped": "circles"}.items():
        gallery.choose(run)
        gallery.take(name)
    page.open_item(page.list.rows[-1].id)
    gallery.take("room")
    page.detail.view.edit.click()
    gallery.take("room-dialog", dialog := page.findChild(RoomDialog))
    dialog.reject()


def activity(gallery):
    hub, page = gallery.hub, gallery.turn_to("activity")
    gallery.take("activity-empty")
    hub.person.post("/v1/rules", json={"effect": "allow", "key": "shell:npm test"})
    web = Agent(hub, "web-app", "cart-fix", "Fix the cart, then push it to main.").begin()
    for _ in range(3):
        web.send("PermissionRequest", tool_input={"command": "npm test"})
    web.step("Bash", command="git push origin HEAD:main").say("The cart is fixed, and pushed.")
    lab = Agent(hub, "lab", "main", "Try the new parser.").begin()
    for name in ("parse.py", "sample.json", "notes.md"):
        lab.write(f"experiment/{name}")
    lab.step("Bash", command="rm -rf experiment")
    hub.home.run("rm", "-r", lab.folder / "experiment")
    hub.answer(denied := lab.ask("PreToolUse", command="npm publish"), "no", note="Not yet")
    push = force_push(hub)
    hub.clock.skip(minutes=11)
    hub.ended(push)
    gallery.turn_to("activity")
    gallery.take("activity")
    page.table.chosen.emit(next(line for line in page.table.lines if line.offer is Offer.RESTORE))
    gallery.take("restore", dialog := page.findChild(RestoreDialog))
    dialog.reject()
    page.open_item(denied["id"])
    gallery.take("activity-request")
    page.begin_search()
    page.search.setText("kubectl")
    gallery.take("activity-no-match")


def wakes(gallery):
    hub, page = gallery.hub, gallery.turn_to("wakes")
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
        page.list.select(wake["id"])
        page.list.picked.emit(wake["id"])
        gallery.take(f"wakes-{name}")


def rules(gallery):
    hub, page = gallery.hub, gallery.turn_to("rules")
    gallery.take("rules-empty")
    hub.answer(check(hub, "cargo build")["request"], remember={"prefix": "cargo build"})
    check(hub, "cargo build --release")
    shop = {"scope": "project", "within": "/home/me/code/shop-api"}
    for rule in (
        {"effect": "allow", "key": "kind:push main", "lasts": 86_400} | shop,
        {"effect": "allow", "key": "kind:edit"} | shop,
        {"effect": "deny", "key": "shell:terraform apply", "is_prefix": True},
    ):
        hub.person.post("/v1/rules", json=rule)
    gallery.take("rules")
    used = next(rule for rule in hub.person.get("/v1/rules").json() if rule["uses"])
    page.edit_buttons[used["id"]].click()
    gallery.take("rule-dialog", dialog := page.findChild(RuleDialog))
    dialog.reject()


def insight(gallery):
    hub = gallery.hub
    hub.clock.skip(days=-9)
    hub.answer(check(hub, "make docs")["request"], remember={})
    for day in range(9):
        for number in range(2 + day % 3):
            request = check(hub, f"npm test -- {number}")["request"]
            hub.clock.skip(seconds=20 * (day + 1))
            hub.answer(request)
        check(hub, "make docs")
        hub.clock.skip(hours=23.5)
    gallery.turn_to("activity").show_insight()
    gallery.take("insight")
