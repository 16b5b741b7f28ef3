"""Every figure of docs/performance.md, in a few minutes: `python -m tests.bench`."""

import subprocess
import sys

from tests.bench import hub, memory, spine

# The fraction of each part's full counts. `python -m tests.bench.hub` runs them in full.
TIMED = {"cycles": 0.75, "flood": 0.4, "waiting": 1, "history": 0.1}
COUNTED = {"commits": 1, "hooks": 0.04}


def count_while_the_tray_rests():
    """These figures do not depend on the clock, and much of their time is spent asleep."""
    command = [sys.executable, "-m", "tests.bench.mcp_memory"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as agents:
        for kind in hub.KINDS:
            hub.run_parts(kind, COUNTED)
        print("connected agents", agents.stdout.read().rstrip(), "the desktop again", sep="\n")


def main():
    for kind in hub.KINDS:
        hub.run_parts(kind, TIMED)
    print("the hook and the commands")
    spine.main()
    print("the desktop")
    memory.main(meanwhile=count_while_the_tray_rests)


if __name__ == "__main__":
    main()
