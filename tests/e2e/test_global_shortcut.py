"""The global shortcut and `sayso open`, with real key presses on X11."""

from contextlib import closing

from sayso.system.x11 import Display
from tests.support.desktops import hold_force_push
from tests.support.waiting import eventually


def test_the_shortcut_opens_the_gravest_request_and_can_be_changed(
    home, desktop, tray, monkeypatch
):
    def opens(command):
        desktop.tool("xdotool", "windowactivate", "--sync", other)

        def is_in_front():
            desktop.tool(*command)
            return desktop.active_window in desktop.windows(r"Sayso \([0-9]\)")

        eventually(is_in_front, "the inbox to come to the front")

    home.start("xterm", "-T", "other", "-e", "cat")
    other = desktop.window("other")
    plain, grave = tray.ask(), hold_force_push(tray, 2)
    desktop.popup(2)
    opens(["xdotool", "key", "ctrl+alt+y"])
    eventually(lambda: desktop.tool("xdotool", "key", "alt+d") or tray.get(grave)["decision"])
    assert tray.get(plain)["status"] == "open"

    home.set("general.shortcut", "Super+F9")
    desktop.tool("xdotool", "key", "Num_Lock")
    opens(["xdotool", "key", "super+F9"])
    for name in ("DISPLAY", "XAUTHORITY"):
        monkeypatch.setenv(name, home.environment[name])
    with closing(Display()) as display:
        display.grab_key(display.keycode(ord("y")), 4 | 8)  # It raises unless they are free again.

    opens(["sayso", "open"])
    tray.quit()
    refused = home.sayso("open")
    assert (refused.returncode, "not running" in refused.stderr) == (4, True)
