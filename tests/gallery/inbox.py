"""Scenes of the Inbox page."""

from PySide6.QtGui import QPixmap

from tests.support.homes import ROOT
from tests.support.workdays import CART, LONG_PATH, Agent, busy_day, force_push, long_requests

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


PLAN = """## Apply the discount before the tax

1. Move the discount into `subtotal()`, so that tax is charged on what is paid.
2. Add a test for a discount that is larger than the cart.
3. Leave stored orders as they are.
"""
QUESTIONS = [
    {
        "question": "Which database should the service use?",
        "options": [
            {"label": "PostgreSQL", "description": "As the other services do"},
            {"label": "SQLite", "description": "Nothing to run"},
        ],
    },
    {"question": "Add a cache?", "options": [{"label": "Yes"}, {"label": "Not yet"}]},
]


def day(gallery):
    gallery.take("empty")
    gallery.judge_endings()
    push = busy_day(gallery.hub)
    gallery.show("force-push", push)
    states = {"sandbox": "web-app", "reply": "search", "stuck": "docs-site", "working": "billing"}
    for name, run in (states | {"finished": "blog"}).items():
        gallery.choose(run)
        gallery.take(name)
    gallery.desktop.inbox.resize(gallery.desktop.inbox.minimumSize())
    gallery.show("small", push)


def losses(gallery):
    lab = Agent(gallery.hub, "lab", "main", "Clean up the repository.")
    for name in (
        "interviews.md",
        "results.csv",
        "draft-2.docx",
        *(f"raw/{n}.log" for n in "abcde"),
    ):
        lab.write(f"research/{name}", name * 900)
    lab.commit("Add the cart", "src/cart.py", CART)
    lab.write("src/cart.py", CART.replace("0.19", "0.07"))
    lab.commit(
        "Add a clean target", "Makefile", "all:\n\tcc main.c\n\nclean:\n\trm -rf build research\n"
    )
    gallery.settle(2_500)  # So that all this is older than the conversation.
    lab.begin()
    calls = {
        "files": "rm -rf research",
        "discard": "git restore src/cart.py",
        "script": "make clean",
    }
    for name, command in calls.items():
        gallery.show(f"loss-{name}", request := lab.ask("PreToolUse", command=command))
        gallery.hub.answer(request, "no")


def prompts(gallery):
    shop = Agent(gallery.hub, "shop-api", "discounts", "Apply the discount before the tax.").begin()
    shop.step("Read", file_path=(path := shop.write("src/cart.py", CART)))
    old = "    taxed = subtotal * (1 + TAX_RATE)\n    return round(taxed - discount)"
    new = "    due = max(subtotal - discount, 0)\n    return round(due * (1 + TAX_RATE))"
    calls = {
        "edit": ("Edit", {"file_path": path, "old_string": old, "new_string": new}),
        "plan": ("ExitPlanMode", {"plan": PLAN}),
        "questions": ("AskUserQuestion", {"questions": QUESTIONS}),
        "marks": ("Bash", {"command": "echo ok\u202e; rm\u200b x\r" + "y" * 200}),
    }
    for name, (tool, arguments) in calls.items():
        gallery.show(name, request := shop.ask("PermissionRequest", tool, **arguments))
        gallery.hub.person.post(
            f"/v1/requests/{request['id']}/answer",
            json={"digest": request["digest"], "declined": True},
        )
    gallery.show("command", shop.ask("PermissionRequest", command="npm run test:unit -- --ci"))
    page = gallery.desktop.inbox.queue
    page.detail.view.remembering.always.setChecked(True)
    page.detail.view.remembering.extent.setCurrentIndex(1)
    gallery.take("remember")
    shop.ask("PermissionRequest", command="make docs")
    gallery.settle()
    page.list.selectAll()
    gallery.take("several")


def blocked(gallery):
    """What is left when nobody has answered."""
    hub = gallery.hub
    failing = Agent(hub, "billing", "tax", "Apply the discount before the tax.").begin()
    failing.send("StopFailure", last_assistant_message="Credit balance is too low")
    prompted = Agent(hub, "web-app", "cart-fix", "Fix the cart's total.").begin()
    requests = [prompted.ask("PermissionRequest", command="npm install"), force_push(hub)]
    hub.clock.skip(minutes=11)
    for request in requests:
        hub.ended(request)
    for name, run in {"failed": "billing", "at-prompt": "web-app", "expired-hold": "infra"}.items():
        gallery.choose(run)
        gallery.take(name)


def requests(gallery):
    hub = gallery.hub
    evidence = {
        "outputs": [{"name": "Sweep", "value": "24 runs"}, {"name": "Eval", "status": "failed"}],
        "spend": [{"name": "GPU time", "amount": 310, "ceiling": 400, "unit": "USD"}],
        "files": [{"name": "runs.csv", "text": RUNS}],
    }
    launch = hub.ask("Launch 8 GPUs?", bot="nightly-train", review=REVIEW, evidence=evidence)
    gallery.show("evidence", launch)
    gallery.show("form", hub.ask("Plan the full run", bot="nightly-train", questions=FORM))
    secret = [{"id": "secret", "type": "secret", "destination": "the file /home/me/.npm-token"}]
    gallery.show(
        "secret", hub.ask("The npm token, to publish", questions=secret, public_key="09" * 32)
    )
    gallery.show(
        "scripts", hub.ask("نشر الإصدار الجديد؟ 新しい版を公開しますか " * 4, bot="W" * 200)
    )


def cramped(gallery):
    """Long texts, in the smallest window."""
    hub, inbox = gallery.hub, gallery.desktop.inbox
    inbox.resize(inbox.minimumSize())
    for name, request in long_requests(hub).items():
        gallery.show(f"cramped-{name}", request)
        if remembering := inbox.queue.detail.view.remembering:
            remembering.always.setChecked(True)
            gallery.take(f"cramped-{name}-remember")
    inbox.queue.list.selectAll()
    gallery.take("cramped-several")
    reply = f"<h1>Done</h1> <img src=x>\n\n```\n{'x' * 300}\n```\n\n{'שלום עולם. ' * 30}"
    agent = Agent(hub, "docs", "main", "שלום\n" * 99).begin()
    agent.step(f"mcp__{'tracker_' * 12}__create", title="<b>Bold</b>")
    agent.step("Edit", file_path=agent.write(LONG_PATH)).say(reply)
    gallery.choose("docs")
    gallery.take("cramped-reply")
    gallery.turn_to("activity")
    gallery.take("cramped-activity")


def many(gallery):
    for number in range(200):
        last = gallery.hub.ask(f"Retry job {number}?", bot=f"worker-{number % 7}")
    gallery.show("many", last)
    gallery.hub.close()
    gallery.take("offline")


def readme(gallery):
    (inbox := gallery.desktop.inbox).resize(960, 580)
    gallery.judge_endings()
    gallery.show("readme", busy_day(gallery.hub))
    (picture := QPixmap(inbox.size() * 2)).setDevicePixelRatio(2)
    inbox.render(picture)
    picture.save(str(ROOT / "docs" / "inbox.png"))
