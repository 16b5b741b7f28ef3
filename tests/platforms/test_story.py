"""What a person does with Sayso, on a real desktop, with real key presses and clicks."""

import pytest

from tests.platforms import screen
from tests.platforms.machine import IS_WINDOWS, decision_of, program
from tests.platforms.screen import DESKTOP, click, find, press, run, see, text_on_blue, until

STRAY_KEYS = 3 * ["l", "s", "Tab", "Tab", "space", "Tab", "space", "Return", "alt+a", "alt+d", "1"]
IN_THE_INBOX = "Activity|Scheduled"
IN_THE_ALERT = "billing"


def set_dark(is_dark):
    if DESKTOP == "kde":
        run("plasma-apply-colorscheme", "BreezeDark" if is_dark else "BreezeLight")
    else:
        scheme = "prefer-dark" if is_dark else "default"
        run("gsettings", "set", "org.gnome.desktop.interface", "color-scheme", scheme)


def work_in_another_window(machine):
    """Open the inbox, and then hide it behind a window that has the keyboard."""
    until(lambda: machine.start(*program("sayso"), "open").wait() == 0, "the tray")
    see(IN_THE_INBOX)
    if IS_WINDOWS:
        machine.start("wine", "start", "/max", "notepad")
    else:
        if DESKTOP == "sway":
            run("swaymsg", "workspace", machine.tray.pid)  # A new one.
        machine.start("foot", "--maximized", "sh", "-c", "exec cat >typed")
    until(lambda: not find(IN_THE_INBOX), "the inbox to be hidden")


def test_a_held_call_is_reviewed_and_denied(machine):
    machine.start_sayso()
    work_in_another_window(machine)
    hook = machine.hold_force_push()
    see(IN_THE_ALERT)
    screen.keep_picture("alert")

    press(*STRAY_KEYS)
    assert machine.waiting()
    if not IS_WINDOWS:
        until(lambda: b"ls\t\t \t \n" in (machine.user / "typed").read_bytes(), "the typing")

    click(see(IN_THE_ALERT))  # A click on the alert itself is Review.
    see(IN_THE_INBOX)
    deny = see("Deny", text_on_blue)
    screen.keep_picture("review")
    click(deny)
    assert decision_of(hook) == "deny"
    until(lambda: not find("Deny") and not find("Deny", text_on_blue), "the buttons to go")


def test_a_card_takes_only_a_click_and_sayso_open_raises_the_inbox(machine):
    machine.configure(native_notifications=False)
    machine.start_sayso()
    work_in_another_window(machine)
    hook = machine.hold_force_push()
    see("Deny", text_on_blue)
    press(*STRAY_KEYS)
    screen.keep_picture("card")
    assert machine.waiting()
    click(see("Deny", text_on_blue))
    assert decision_of(hook) == "deny"

    hook = machine.hold_force_push(call="call-2")
    see("Deny", text_on_blue)
    machine.sayso("open")  # It has no activation token to give, and any program may run it.
    see(IN_THE_INBOX)
    press(*STRAY_KEYS)
    screen.keep_picture("opened")
    assert machine.waiting()
    until(lambda: press("F6", "alt+d") or not machine.waiting(), "the keys to answer")
    assert decision_of(hook) == "deny"


@pytest.mark.on("gnome", "kde", "sway")
def test_the_dark_style_is_followed_from_the_start_and_as_it_changes(machine):
    set_dark(True)
    machine.start_sayso()
    until(lambda: machine.start(*program("sayso"), "open").wait() == 0, "the tray")
    x, y = see(IN_THE_INBOX)
    page = (x + 100, y + 150)
    for is_dark in (True, False, True, False):
        set_dark(is_dark)
        until(lambda: screen.is_dark_at(page) == is_dark, f"dark to be {is_dark}")  # noqa: B023
        screen.keep_picture("dark" if is_dark else "light")


@pytest.mark.on("gnome", "kde")
def test_the_portal_s_shortcut_brings_the_inbox_to_the_front(machine):
    machine.configure(shortcut="Ctrl+Alt+Y")
    machine.start_sayso()
    if DESKTOP == "gnome":  # Plasma takes the keys without asking.
        click(see("Add", text_on_blue))
    work_in_another_window(machine)
    press("ctrl+alt+y")
    see(IN_THE_INBOX)
