"""Scenes of what waits for the person."""

from tests.support.homes import ROOT, payload, reply_of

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


def requests(gallery):
    hub = gallery.hub
    gallery.take("empty")
    push = gallery.force_push()
    gallery.settle()
    gallery.take("card", gallery.desktop.cards.showing[push["id"]])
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
    gallery.show("command", push)
    gallery.show("evidence", launch)
    gallery.show("form", hub.ask("Plan the full run", bot="nightly-train", questions=FORM))
    edit = {
        "file_path": "app.py",
        "old_string": "port = 80\nrun()",
        "new_string": "port = 8080\nrun()",
    }
    gallery.show("edit", gallery.held(4, "Edit", edit))
    gallery.show(
        "marks",
        gallery.held(5, "Bash", {"command": "echo ok\u202e; rm\u200b -rf x\r" + "y" * 200}),
    )
    secret = [{"id": "secret", "type": "secret", "destination": "the file /home/me/.npm-token"}]
    gallery.show(
        "secret", hub.ask("The npm token, to publish", questions=secret, public_key="09" * 32)
    )
    gallery.show(
        "scripts", hub.ask("نشر الإصدار الجديد؟ 新しい版を公開しますか " * 4, bot="W" * 200)
    )
    hub.answer(push, "no", note="Open a pull request instead")
    gallery.show("history", push)


def notices(gallery):
    for number in range(6):
        step = {"tool_use_id": f"call-{number}", "tool_input": {"command": "npm test"}}
        reply_of(gallery.hub.home.hook(payload("PostToolUseFailure", **step)))
    gallery.show("stuck", gallery.hub.posted())


def many(gallery):
    for number in range(200):
        last = gallery.hub.ask(f"Retry job {number}?", bot=f"worker-{number % 7}")
    gallery.show("many", last)
    gallery.hub.close()
    gallery.take("offline")


def readme(gallery):
    push, inbox = gallery.force_push(), gallery.desktop.inbox
    gallery.hub.ask("Launch 8 GPUs?", bot="nightly-train", review=REVIEW)
    gallery.hub.notify("The mailbox refused my sign-in.", "needs-attention", bot="receipts")
    inbox.resize(860, 400)
    gallery.show("readme", push)
    inbox.grab().save(str(ROOT / "docs" / "inbox.png"))
