"""A real, private Linux desktop, and a person at it."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.homes import ROOT, payload
from tests.support.hubs import HubAccess
from tests.support.waiting import PATIENCE, eventually

SCREENSHOTS = ROOT / "screenshots"

_VARIABLES = (
    "DISPLAY",
    "XAUTHORITY",
    "DBUS_",
    "XDG_RUNTIME_DIR",
    "QT_",
    "NO_AT_BRIDGE",
    "DESKTOP_",
)
_STRING = re.compile(r'^ +string "(.*?)"$(?=\n {3}|\Z)', re.MULTILINE | re.DOTALL)
_HINT = re.compile(r'string "(.*)"\n +variant +\w+ "?([^"\n]*)')


@dataclass(frozen=True)
class Popup:
    """A Notify call, as it crossed the bus."""

    title: str
    body: str
    buttons: list[str]
    hints: dict[str, str]


class Desktop:
    """Xvfb, D-Bus, openbox, a tray, dunst and a keyring. Programs of `home` run on it."""

    def __init__(self, home, without=""):
        self.home = home
        self._shell = subprocess.Popen(
            ["bash", Path(__file__).with_name("desktop.sh"), "sh", "-c", "env; echo up; exec cat"],
            env={"PATH": os.environ["PATH"], "DESKTOP_WITHOUT": without},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for line in iter(self._shell.stdout.readline, "up\n"):
            assert line, "the private desktop did not start"
            name, _, value = line.rstrip("\n").partition("=")
            if name.startswith(_VARIABLES):
                home.environment[name] = value
        self.folder = Path(home.environment["DESKTOP_DIR"])

    def tool(self, *command):
        return self.home.run(*command).stdout.strip()

    def pid(self, part):
        return int(self.home.environment[f"DESKTOP_{part}_PID"])

    @property
    def popups(self):
        log = Path(self.home.environment["DESKTOP_NOTIFY_LOG"]).read_text(errors="replace")
        calls = re.findall(r"member=Notify\n(.*?)\n   int32 ", log, re.DOTALL)
        return [_popup(call) for call in calls]

    def popup(self, nth=1):
        """Wait until the nth notification has been sent and one is on the screen."""
        eventually(lambda: len(self.popups) >= nth, f"notification {nth}")
        eventually(lambda: self.showing, "dunst to show it")
        return self.popups[nth - 1]

    @property
    def showing(self):
        return int(self.tool("dunstctl", "count", "displayed"))

    def click_popup(self):
        self.click(self.window("Dunst"), 0.5, 0.5)

    def press(self, button):
        (self.folder / "press").write_text(button)
        self.tool("dunstctl", "context")

    def windows(self, title):
        return self.tool("xdotool", "search", "--onlyvisible", "--name", f"^{title}$").split()

    def window(self, title=r"Sayso( \([0-9]+\))?"):
        return eventually(lambda: self.windows(title), f"the window {title}")[0]

    @property
    def active_window(self):
        return self.tool("xdotool", "getactivewindow")

    def click(self, window, x, y):
        """At a fraction of the window's size, or that many pixels in from its far edge."""
        geometry = self.tool("xdotool", "getwindowgeometry", "--shell", window)
        size = [re.search(rf"{name}=(\d+)", geometry) for name in ("WIDTH", "HEIGHT")]
        if all(size):
            at = [
                int(s[1]) + p if p < 0 else int(int(s[1]) * p)
                for s, p in zip(size, (x, y), strict=True)
            ]
            self.tool("xdotool", "mousemove", "--window", window, *at, "click", 1)

    def screenshot(self, name):
        SCREENSHOTS.mkdir(exist_ok=True)
        taken = self.home.run("import", "-window", "root", SCREENSHOTS / f"{name}.png")
        assert taken.returncode == 0, taken.stderr

    def close(self):
        self.home.close()
        self._shell.communicate(timeout=PATIENCE)


def hold_force_push(hub, nth=1):
    """Have Claude Code, in a project called infra, try one. Returns the nth request."""
    call = {"command": "git push --force origin main"}
    hub.home.hook(payload("PreToolUse", tool_input=call, cwd="/nowhere/infra"))
    return hub.opened(nth)


def _popup(call):
    head, _, hints = call.rpartition("   array [\n")
    _app, _icon, title, body, *actions = _STRING.findall(head)
    return Popup(title, body, list(filter(None, actions[1::2])), dict(_HINT.findall(hints)))


class Tray(HubAccess):
    """`sayso`, with the hub that it starts."""

    def __init__(self, home, command=("sayso",)):
        self.home, self._command = home, command
        self.approver_token = home.token("approver")
        self._clients = []
        self.start()

    def start(self):
        self.process = self.home.start(*self._command)
        self.await_hub()

    def await_hub(self):
        eventually(self.home.paths.address.exists, "the hub's address")
        eventually(lambda: self.home.sayso("status").returncode == 0, "the hub")
        self._disconnect()
        self._connect(
            self.home, self.home.paths.address.read_text().split()[0], self.approver_token
        )

    @property
    def hub_processes(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if child.status() != psutil.STATUS_ZOMBIE]

    def quit(self):
        self.process.terminate()
        _, complaints = self.process.communicate(timeout=PATIENCE)
        assert (self.process.returncode, complaints) == (0, ""), (
            self.process.returncode,
            complaints,
        )

    def close(self):
        self._disconnect()
