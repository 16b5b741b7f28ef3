"""Every figure of docs/performance.md, in under five minutes: `python -m tests.bench`."""

from tests.bench import hub, mcp_memory, memory, spine

# The fraction of each part's full counts. `python -m tests.bench.hub` runs them in full.
SCALES = {"cycles": 0.75, "flood": 0.4, "commits": 1, "waiting": 1, "history": 0.1}


def measure_hub():
    for kind in hub.KINDS:
        hub.run_parts(kind, SCALES)
    print("the desktop again")


def main():
    print("the hook and the commands")
    spine.main()
    print("the desktop")
    memory.main(meanwhile=measure_hub)
    print("connected agents")
    mcp_memory.main()


if __name__ == "__main__":
    main()
