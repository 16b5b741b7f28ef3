"""A bot in every state, and a room."""

from tests.support.rosters import Talk, tell

ROLES = {
    "Claude Code · shop-api": "Builds the checkout and its API.",
    "nightly-train": "Trains and evaluates the ranking model.",
    "receipts": "Files invoices and expenses.",
}


def crowd(hub):
    explorer = {"agent_id": "sub-1", "agent_type": "Explore"}
    shop = Talk(hub).prompt("Fix the failing checkout test, then open a pull request")
    shop.step("git status --short")
    shop.step("pytest tests/test_checkout.py -x", error="Exit code 1")
    tell(hub, "The fixtures moved to tests/data last week.")
    shop.step("rg -n 'def apply_discount' src")
    shop.send("SubagentStart", **explorer)
    shop.step("rg -l checkout tests", **explorer)
    shop.propose("pytest tests/test_checkout.py::test_discount_is_applied_before_tax -x -q")
    tell(hub, "Leave the changelog to me.")

    Talk(hub, "circles", "blog").prompt("Upgrade the site to Node 24").circle()
    far = Talk(hub, "far", "infra", remote=1, machine="build-box").prompt("Rotate the keys")
    hub.ask("Restart the proxy?", bot=far.bot, run="far")
    Talk(hub, "done", "docs").prompt("Proofread the install guide").end_turn()
    train = {"bot": "nightly-train", "run": "night-1"}
    hub.bot.post("/v1/messages/begin", json=train | {"task": "Train the ranking model"})
    hub.bot.put("/v1/tasks/train/wake", json=train | {"at": "in 2h", "notes": "Check the loss."})
    hub.bot.post("/v1/tasks/train/yield", json=train)
    hub.bot.post("/v1/messages/begin", json={"bot": "receipts", "task": "File March's invoices"})
    hub.notify("The mailbox refused my sign-in.", "needs-attention", bot="receipts")
    hub.person.put("/v1/rooms", json={"name": "Shop", "roles": ROLES, "lead": shop.bot})
    return shop
