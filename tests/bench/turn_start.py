"""A whole turn's start, through the SDK: `python -m tests.bench.turn_start`."""

import json
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

import sayso
from tests.bench.spine import report
from tests.support.homes import ROOT, Home
from tests.support.hubs import ProcessHub

ROUNDS = 40
JOBS = ("memoryRecall", "skillPick", "toolPick", "workPlace", "modelRouting")
FOLDERS = (ROOT / "resources" / "model" / "examples", ROOT / "tests" / "decider" / "held_out")
PLACES = {"laptop": "Has my files.", "vm": "A disposable sandbox.", "cloud": "A large server."}


def lines(name):
    return list(map(json.loads, (FOLDERS[0] / name).read_bytes().splitlines()))


def catalogue(job, size):
    found = (json.loads((folder / f"{job}.catalog.json").read_bytes()) for folder in FOLDERS)
    listed = (entry for catalogue in found for group in catalogue.values() for entry in group)
    listed = (entry for each in found for group in each.values() for entry in group)
    entries = list({entry["name"]: entry for entry in listed}.values())
    copies = ({**entry, "name": f"other_{entry['name']}"} for entry in entries)
    return [*entries, *copies][:size]


def cpu_seconds():
    """Of the hub and its models, which other work on the machine barely changes."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def measure(client, folder):
    # A word that all share makes keyword search fill its 24 places.
    for case in lines("notes.jsonl")[:24]:
        client.notes.save(f"For the shop: {case['note']}", project=folder)
    for skill in catalogue("skillPick", 60):
        (own := folder / "skills" / skill["name"]).mkdir(parents=True)
        description = json.dumps(skill["description"])
        (own / "SKILL.md").write_text(f"---\ndescription: {description}\n---\n")
    options = {
        "project": folder,
        "skills": folder / "skills",
        "tools": catalogue("toolPick", 120),
        "places": [sayso.Place(name, text) for name, text in PLACES.items()],
        "light_model": "small",
    }

    def judged(message):
        verdicts = client.turns.start(f"For the shop: {message}", **options).verdicts
        return [len(verdicts[job].probabilities or ()) for job in JOBS]

    while (sizes := judged("Check the orders.")) != [24, 60, 120, 3, 3]:
        print(f"warming up: {sizes}", flush=True)
        time.sleep(2)
    seconds, cpu_before, fallbacks = [], cpu_seconds(), 0
    for case in lines("skillPick.jsonl")[:ROUNDS]:
        started = time.perf_counter()
        fallbacks += judged(case["state"]["message"]).count(0)
        seconds.append(time.perf_counter() - started)
    report("A turn's start, median", f"{statistics.median(seconds) * 1e3:.0f} ms", "300 ms")
    report("Its CPU time, mean", f"{(cpu_seconds() - cpu_before) / ROUNDS * 1e3:.0f} ms", "none")
    report("Jobs that fell back", f"{fallbacks} of {ROUNDS * len(JOBS)}", "0")


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Home(Path(folder))) as home:
        for job in JOBS:
            home.switch(job, True)
        with (
            closing(ProcessHub(home)) as hub,
            sayso.Client(hub.url, home.token("agent"), bot="bench") as client,
        ):
            measure(client, home.user)


if __name__ == "__main__":
    main()
