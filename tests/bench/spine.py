"""The cost of the hook and of a command, and two latencies: `python -m tests.bench.spine`."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.bench.figures import report
from tests.support.desktops import Desktop, Tray
from tests.support.homes import SCRIPTS, Home, payload

ROUNDS = 60
BARE_PYTHON = [sys.executable, "-c", "pass"]
ORDINARY_CALL = {"command": "cd app && npm test -- --watch=false 2>&1 | tail -20"}
PLAIN_CALL = {"command": "ls -la app"}


def seconds_of(home, command, sent=""):
    started = time.perf_counter()
    subprocess.run(command, input=sent.encode(), env=home.environment, capture_output=True)
    return time.perf_counter() - started


def against_bare_python(home, name, command, sent="", target=None, rounds=ROUNDS):
    """Interleaved, so that a busy machine slows both alike."""
    pairs = [
        (seconds_of(home, BARE_PYTHON), seconds_of(home, command, sent)) for _ in range(rounds)
    ]
    bare, measured = map(statistics.median, zip(*pairs, strict=True))
    report(name, f"{measured / bare:.2f}x ({measured * 1e3:.1f} / {bare * 1e3:.1f} ms)", target)


def project_in(home):
    """A real repository, so that the hub has a disk to look at and a script to read."""
    folder = home.user / "shop"
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    (folder / "app").mkdir()
    (folder / "app" / "package.json").write_text('{"scripts": {"test": "jest"}}')
    return folder


def hook_ratio(home, project, name, target=None, call=ORDINARY_CALL):
    sent = json.dumps(payload("PreToolUse", tool_input=call, cwd=str(project)))
    against_bare_python(home, name, [SCRIPTS / "sayso-hook", "claude-code"], sent, target)


def latencies(home, tray):
    monitor = home.start("dbus-monitor", "--profile", "member='Notify'")
    to_notification, to_resume = [], []
    time.sleep(0.5)

    def resumed_at(request):
        tray.bot.get(f"/v1/requests/{request['id']}", params={"wait": 10})
        return time.time()

    with ThreadPoolExecutor(1) as pool:
        for _ in range(ROUNDS // 2):
            asked_at = time.time()
            request = tray.ask()
            call = next(line for line in monitor.stdout if line.rstrip().endswith("Notify"))
            to_notification.append(float(call.split()[1]) - asked_at)
            waiting = pool.submit(resumed_at, request)
            time.sleep(0.1)
            answered_at = time.time()
            tray.answer(request)
            to_resume.append(waiting.result() - answered_at)
            time.sleep(0.1)
    for name, times, target in (
        ("Request to notification, median", to_notification, "100 ms"),
        ("Answer to bot resumed, median", to_resume, "50 ms"),
    ):
        report(name, f"{statistics.median(times) * 1e3:.1f} ms", target)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Desktop(home := Home(Path(folder)))),
    ):
        project = project_in(home)
        with closing(Tray(home)) as tray:
            hook_ratio(home, project, "A hook call, against `python -c pass`", "1.4x")
            hook_ratio(home, project, "The same for a call with no script", "1.4x", PLAIN_CALL)
            checked = tray.person.get("/v1/activity/summary").json()["checked"]
            assert checked == 2 * ROUNDS, "some calls did not reach the hub"
            for word in ("--help", "status"):
                command = [SCRIPTS / "sayso", word]
                against_bare_python(home, f"sayso {word}", command, target="30x", rounds=9)
            latencies(home, tray)
            tray.quit()
        hook_ratio(home, project, "A hook call with no hub")


if __name__ == "__main__":
    main()
