"""Every figure of docs/performance.md, in under five minutes: `python -m tests.bench`."""

from tests.bench import hub, memory, spine

# The fraction of each part's full counts. `python -m tests.bench.hub` runs them in full.
SCALES = {"cycles": 1, "flood": 0.5, "commits": 1, "waiting": 1, "history": 0.2}


def measure_hub():
    for kind in hub.KINDS:
        hub.run_parts(kind, SCALES)
    print("the desktop, later")


def main():
    print("the hook and the commands")
    spine.main()
    print("the desktop")
    memory.main(meanwhile=measure_hub)


if __name__ == "__main__":
    main()
