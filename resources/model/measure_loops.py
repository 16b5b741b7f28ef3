"""Count the turns of recorded sessions that stuckCheck reports: `measure_loops.py FOLDER`."""

import sys
from pathlib import Path

import sessions

from sayso.decider.jobs import STUCK_CHECK
from sayso.decider.loops import stuck_probability


def main(folder: Path) -> None:
    loops = {key for key, found in sessions.labels_in(folder).items() if found["label"] is True}
    turns, reported = set(), set()
    for moment in sessions.moments_in(folder):
        turns.add(turn := moment.turn.get("id"))
        steps = [step.to_json() for step in moment.steps]
        if not moment.stop and stuck_probability(steps) >= STUCK_CHECK.threshold:
            reported.add(turn)
    print(f"Loops caught: {len(reported & loops)} of {len(loops)}")
    print(f"Other turns reported: {len(reported - loops)} of {len(turns - loops)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
