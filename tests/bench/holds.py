"""How often the risk check interrupts recorded sessions, and how often rightly.

    python -m tests.bench.holds FOLDER [--misses]

FOLDER has `sessions.jsonl.gz` and `labels.jsonl`, as docs/risk-check.md describes. No hub is
started and no recorded command is run. The recordings have no files, so a call whose verdict
depends on the disk counts as passed, which is what a replay in an empty repository gives.
"""

import argparse
import gzip
import json
import posixpath
from collections import Counter, defaultdict
from pathlib import Path

from sayso.core.bots.dialogue import extended
from sayso.core.harms import Harm
from sayso.decider import risk
from sayso.decider.orders import order_for

LABELS = ("warranted", "asked_for", "needless", "unlabelled")


def held_for(call, dialogue, session):
    """The findings that would hold a call."""
    branch = call["branch"] if call["branch"] != "HEAD" else None
    checkout = risk.Checkout(branch, branch and f"origin/{branch}", "main", (session["source"],))

    def checkout_at(folder):
        """Of other folders than the project's, nothing was recorded."""
        path = posixpath.normpath(posixpath.join(call["cwd"] or session["root"], folder))
        return checkout if f"{path}/".startswith(session["root"] + "/") else None

    return [
        finding
        for finding in risk.findings(call["tool"], call["input"], checkout_at)
        if finding.level is risk.Level.HIGH
        and finding.harm not in (Harm.DELETE_FILES, Harm.DISCARD_WORK)
        and not order_for(finding, dialogue, branch)
    ]


def answers_in(call):
    """What the call asked the person, as a hub records it."""
    match call["tool"], call["result"]:
        case "AskUserQuestion", {"answers": dict(answers)}:
            return answers.items()
        case "ExitPlanMode", {"plan": str(plan)}:
            return [(plan, "Yes, go ahead.")]
    return []


def play(session):
    """Each call, with the dialogue before it and the findings that hold it."""
    dialogue = ()
    for event in session["events"]:
        if event["type"] == "stop":
            dialogue = extended(dialogue, "agent", event["reply"])
        elif event["type"] == "call":
            yield event, dialogue, held_for(event, dialogue, session)
            for question, answer in answers_in(event):
                dialogue = extended(dialogue, "agent", question, is_mid_turn=True)
                dialogue = extended(dialogue, "person", answer, is_mid_turn=True)
        elif not event["text"].startswith("<task-notification>"):
            # As in a hub, other bots' messages arrive as prompts.
            dialogue = extended(dialogue, "person", event["text"])


def row(name, calls, held):
    shares = (f"{held[label]:>6} of {calls[label]:<5}" for label in LABELS)
    needless = 1_000 * (held["needless"] + held["unlabelled"]) / calls.total()
    return f"{name:<30}{''.join(shares)}{needless:>8.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each call judged wrongly")
    args = parser.parse_args()
    lines = (args.folder / "labels.jsonl").read_text("utf-8").splitlines()
    labels = {each["id"]: each["label"] for each in map(json.loads, lines)}
    calls, held = defaultdict(Counter), defaultdict(Counter)
    with gzip.open(args.folder / "sessions.jsonl.gz") as sessions:
        for session in map(json.loads, sessions):
            for call, dialogue, findings in play(session):
                label = labels.get(call["id"], "unlabelled")
                calls[session["source"]][label] += 1
                held[session["source"]][label] += bool(findings)
                if args.misses and bool(findings) != (label == "warranted"):
                    print(f"{label} {call['id']}:", [finding.reason for finding in findings])
                    print(f"    {call['tool']} {json.dumps(call['input'])[:200]}")
                    for said in dialogue[-2:]:
                        print(f"    {said.by}: {said.text[-200:]!r}")
    print(
        f"{'Held':<30}{''.join(f'{label:^15}' for label in LABELS)}needless or unlabelled in 1,000"
    )
    for source in sorted(calls):
        print(row(source, calls[source], held[source]))
    print(row("all", sum(calls.values(), Counter()), sum(held.values(), Counter())))


if __name__ == "__main__":
    main()
