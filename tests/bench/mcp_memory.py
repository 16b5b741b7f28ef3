"""What connected agents cost in memory: `python -m tests.bench.mcp_memory [BUNDLE FOLDER]`."""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from sayso.mcp.relay import IDLE_SECONDS
from tests.bench.figures import report
from tests.support.homes import Home
from tests.support.installs import switch_to
from tests.support.mcp_agents import McpAgent, shared_servers

MAX_RATIO = 3


def resident(*processes):
    return sum(psutil.Process(process.pid).memory_info().rss for process in processes)


def measure(home, count, bare):
    """Report, and return the ratios that must stay under the limit."""
    agents = [McpAgent(home) for _ in range(count)]
    for agent in agents:
        assert not agent.call("search_notes", query="anything")["isError"]
    relays = [psutil.Process(agent.process.pid) for agent in agents]

    def each(name, target):
        children = [child for relay in relays for child in relay.children(recursive=True)]
        total = resident(*relays, *children, *shared_servers(home))
        ratio = total / count / bare
        report(f"{count} {name}", f"{ratio:.2f}x ({total / 2**20:.0f} MiB in all)", target)
        return ratio

    in_use = each("in use: each, with the shared server", f"{MAX_RATIO}x" if count > 1 else "none")
    time.sleep(IDLE_SECONDS + 5)
    ratios = [each("idle: each, with any server", f"{MAX_RATIO}x"), *[in_use] * (count > 1)]
    for agent in agents:
        agent.process.stdin.close()
        agent.process.wait()
    return ratios


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Home(Path(folder))) as home:
        if sys.argv[1:]:
            switch_to(home, Path(sys.argv[1]).absolute())
        assert home.start("sayso", "serve", "--port", 0).stdout.readline()
        python = home.start(sys.executable, "-c", "print(flush=True); input()")
        python.stdout.readline()
        bare = resident(python)
        report("A bare Python", f"{bare / 2**20:.1f} MiB", "none")
        alone = McpAgent(home, command=[sys.executable, "-m", "sayso.mcp.server"])
        alone.call("search_notes", query="anything")
        report("A server for one agent alone", f"{resident(alone.process) / bare:.2f}x", "none")
        if max(*measure(home, 1, bare), *measure(home, 9, bare)) > MAX_RATIO:
            sys.exit("over the limit")


if __name__ == "__main__":
    main()
