"""The hook's cost, two latencies and the idle weight: `python -m tests.bench.spine`."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from tests.support.desktops import Desktop, Tray
from tests.support.homes import SCRIPTS, Home, payload

ROUNDS = 60
IDLE_SECONDS = 30
BARE_PYTHON = [sys.executable, "-c", "pass"]
BARE_TRAY = """
from PySide6.QtWidgets import QApplication, QMenu, QStyle, QSystemTrayIcon
app = QApplication([])
tray = QSystemTrayIcon(app.style().standardIcon(QStyle.StandardPixmap.SP_ComputerIcon))
tray.setContextMenu(menu := QMenu())
tray.show()
app.exec()
"""
ORDINARY_CALL = {"command": "cd app && npm test -- --watch=false 2>&1 | tail -20"}


def report(name, value, target):
    print(f"{name:<52} {value:<28} target: {target}", flush=True)


def seconds_of(home, command, sent=""):
    started = time.perf_counter()
    subprocess.run(command, input=sent.encode(), env=home.environment, capture_output=True)
    return time.perf_counter() - started


def against_bare_python(home, name, command, sent="", target="2x"):
    """Interleaved, so that a busy machine slows both alike."""
    pairs = [
        (seconds_of(home, BARE_PYTHON), seconds_of(home, command, sent)) for _ in range(ROUNDS)
    ]
    bare, measured = map(statistics.median, zip(*pairs, strict=True))
    report(name, f"{measured / bare:.2f}x ({measured * 1e3:.1f} / {bare * 1e3:.1f} ms)", target)


def hook_ratio(home, name):
    sent = json.dumps(payload("PreToolUse", tool_input=ORDINARY_CALL))
    against_bare_python(home, name, [SCRIPTS / "sayso-hook", "claude-code"], sent)


def latencies(home, tray):
    monitor = home.start("dbus-monitor", "--profile", "member='Notify'")
    to_notification, to_resume = [], []
    time.sleep(0.5)

    def resumed_at(request):
        tray.bot.get(f"/v1/requests/{request['id']}", params={"wait": 10})
        return time.time()

    with ThreadPoolExecutor(1) as pool:
        for _ in range(ROUNDS):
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


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def pss(process):
    return sum(each.memory_full_info().pss for each in family(process)) / 2**20


def bare_tray_pss(home):
    """Measured alone, since two Qt programs would share their libraries' pages."""
    bare = home.start(sys.executable, "-c", BARE_TRAY)
    time.sleep(3)
    size = pss(bare)
    bare.kill()
    bare.wait()
    return size


def idle_weight(name, tray, bare):
    size = pss(tray.process)
    report(name, f"{size / bare:.2f}x ({size:.0f} / {bare:.0f} MiB)", "4x")


def idle_cpu(tray):
    def used():
        return sum(sum(each.cpu_times()[:2]) for each in family(tray.process))

    before = used()
    time.sleep(IDLE_SECONDS)
    report("Idle CPU of tray and hub", f"{(used() - before) / IDLE_SECONDS:.2%}", "0.2%")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Desktop(home := Home(Path(folder)))),
    ):
        bare = bare_tray_pss(home)
        hook_ratio(home, "Hook, hub down")
        with closing(Tray(home)) as tray:
            time.sleep(3)
            idle_weight("Idle memory of tray and hub (PSS)", tray, bare)
            hook_ratio(home, "Hook, risk check on")
            home.switch("riskCheck", False)
            hook_ratio(home, "Hook, risk check off")
            for words in (["--help"], ["status"]):
                command = [SCRIPTS / "sayso", *words]
                against_bare_python(home, f"sayso {words[0]}", command, target="30x")
            latencies(home, tray)
            time.sleep(3)
            idle_weight("The same after all that use", tray, bare)
            idle_cpu(tray)


if __name__ == "__main__":
    main()
