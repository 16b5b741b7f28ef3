"""What a look costs in a repository of 50,000 files.

Usage: python -m tests.bench.look

Each call is looked at 15 times, in turn with the others. A held call's time includes its preview;
copying is left out. It exits with 1 if the median over the calls that need a look is above 50 ms.
"""

import os
import resource
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from sayso import look
from sayso.decider import risk
from tests.support.scenes import make_clone, shell

MAX_MEDIAN_MS = 50
ROUNDS = 15
NEED_A_LOOK = [
    "rm notes/1.md",
    "rm -rf notes",
    "rm -rf packages/7",
    "rm -rf node_modules dist",
    "echo x > src/app.py",
    "git restore src/app.py",
    "git reset --hard",
    "git clean -fd",
    "git push",
    "git branch -D side",
    "make clean",
    "find . -name '*.bak' -delete",
]
NEED_NONE = ["ls -la", "git status && git diff", "pytest -q tests | tail", "grep -rn total src"]


def make_repository(folder):
    project = make_clone(folder) / "shop"
    for number in range(50_000):
        file = project / f"packages/{number // 500}/{number // 25}/{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{number % 100}\n")
    shell(
        """git add -A; git commit -qm Many; git push -q; git switch -qc side
        git commit -q --allow-empty -m Side; git switch -q main; git commit -q --allow-empty -m Own
        mkdir -p notes node_modules/a dist; touch notes/{1..20}.md node_modules/a/i.js dist/o.js
        seq 9 >>src/app.py; printf 'clean:\\n\\trm -rf dist notes\\n' >Makefile
        sleep 1; git status -s""",
        project,
    )
    return project


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def medians(works):
    """The time on the clock and the CPU time of each piece of work, in ms."""
    times = {name: [] for name in works}
    for _ in range(ROUNDS):
        for name, work in works.items():
            start, cpu = time.perf_counter(), cpu_seconds()
            work()
            times[name].append((time.perf_counter() - start, cpu_seconds() - cpu))
    return {
        name: [statistics.median(column) * 1000 for column in zip(*rows, strict=True)]
        for name, rows in times.items()
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        project = make_repository(Path(folder))
        workplace = look.Workplace(project, project, datetime.now(UTC))

        def look_at(command):
            seen = look.look_at("Bash", {"command": command}, workplace)
            if grave := [step for step in seen.steps if step.finding.level is risk.Level.HIGH]:
                look.preview_of(seen, grave)
            seen.losses()

        looked = medians({each: lambda each=each: look_at(each) for each in NEED_A_LOOK})
        plain = medians(
            {
                "its text alone": lambda: [risk.assess("Bash", {"command": c}) for c in NEED_NONE],
                "the look at it": lambda: [look_at(command) for command in NEED_NONE],
            }
        )
    for command, (clock, cpu) in looked.items():
        print(f"{command:32} {clock:7.1f} ms, {cpu:7.1f} ms of CPU")
    clock, cpu = (statistics.median(column) for column in zip(*looked.values(), strict=True))
    print(f"{'median':32} {clock:7.1f} ms, {cpu:7.1f} ms of CPU")
    for name, (_, each) in plain.items():
        print(f"a call that needs no look, {name}: {each / len(NEED_NONE):.2f} ms of CPU")
    return int(clock > MAX_MEDIAN_MS)


if __name__ == "__main__":
    sys.exit(main())
