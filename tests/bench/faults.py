"""The long form of the fault run: `python -m tests.bench.faults`. Exits with 1 on any fault."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from sayso.store.database import Database
from tests.faults.checks import Stored, faults
from tests.faults.run import FaultRun
from tests.support.homes import Home
from tests.support.postgres import Postgres

FAULTS_IN_A_RUN = 25  # Each run has the next seed.
RUNS_AT_ONCE = 4  # A run spends much of its time waiting for a restart.


def counted(counts):
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


def run_on(kind, seed, count, is_careless):
    with ExitStack() as stack:
        postgres = kind == "postgres" and stack.enter_context(closing(Postgres(durable=True)))
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="scratch-"))
        home = stack.enter_context(closing(Home(Path(folder))))
        if postgres:
            home.database = home.environment["SAYSO_DB"] = postgres.new_database()
            if is_careless:
                for setting in ("synchronous_commit = off", "wal_writer_delay = '10s'"):
                    postgres.execute(f"ALTER SYSTEM SET {setting}")
                postgres.restart()
        started = time.monotonic()
        run = FaultRun(home, postgres, seed, with_commands=True)
        acknowledged = run.run(count)
        with closing(Database(home.database)) as database, database.read() as db:
            found, wakes = faults(acknowledged, db), Stored(db).wakes.values()

    winners = Counter(name for each in acknowledged.answers.values() for name, _ in each)
    figures = {
        "faults": counted(run.inflicted),
        "calls cut off": counted(Counter(acknowledged.interruptions)),
        "requests": f"{len(acknowledged.requests):,}, answered by {counted(winners)}",
        "wakes": f"{len(acknowledged.wakes):,}: {counted(Counter(row.status for row in wakes))}",
        "claimed again": sum(row.claims > 1 for row in wakes),
        "resume commands run": acknowledged.commands_run.total(),
        "events followed": f"{len(acknowledged.events):,}",
        "broken promises": sum(map(len, found.values())),
    }
    print(f"{kind}, seed {seed}, {time.monotonic() - started:.0f} s")
    for name, figure in figures.items():
        print(f"  {name:<20} {figure}")
    for fault, places in found.items():
        print(f"  {fault}: {len(places)}, such as {str(places[0])[-2_000:]}")
    sys.stdout.flush()
    return not found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], help="default: both")
    parser.add_argument("--faults", type=int, default=40, help="on each database")
    parser.add_argument("--seed", type=int, default=1)
    careless = "have PostgreSQL acknowledge commits before it writes them, so that the run fails"
    parser.add_argument("--careless", action="store_true", help=careless)
    options = parser.parse_args()
    kinds = [options.database] if options.database else ["sqlite", "postgres"]
    with ProcessPoolExecutor(RUNS_AT_ONCE) as pool:
        runs = [
            pool.submit(run_on, kind, seed, min(left, FAULTS_IN_A_RUN), options.careless)
            for seed, left in enumerate(range(options.faults, 0, -FAULTS_IN_A_RUN), options.seed)
            for kind in kinds
        ]
    sys.exit(not all(run.result() for run in runs))


if __name__ == "__main__":
    main()
