"""Typing that was meant for another program answers nothing. The key presses are real."""

from contextlib import closing

import pytest

from tests.support.desktops import Tray
from tests.support.hubs import ProcessHub
from tests.support.waiting import eventually

STRAY_KEYS = ["Tab", "Tab", "space", "Tab", "space", "Return", "alt+a", "alt+d", "1", "Escape"]


def type_into(desktop, window):
    """Give it the keyboard, as a Wayland compositor does unasked, and type for three seconds."""
    desktop.tool("xdotool", "windowfocus", "--sync", window)
    assert desktop.tool("xdotool", "getwindowfocus", "-f") == window
    desktop.tool("xdotool", "key", "--delay", "100", *3 * STRAY_KEYS)


def denied_by_key(desktop, hub, request):
    def answers():
        desktop.tool("xdotool", "key", "alt+d")
        return hub.get(request)["answers"]

    return eventually(answers) == {"approve": ["no"]}


@pytest.mark.parametrize("desktop", ["notifications keyring"], indirect=True)
def test_a_card_that_has_the_keyboard_takes_only_a_click(desktop, tray):
    request = tray.ask("Send the report?")
    card = desktop.window("Sayso card")
    assert desktop.active_window != card
    desktop.screenshot("card")
    type_into(desktop, card)
    assert tray.get(request)["status"] == "open"

    def allowed():
        desktop.click(card, -40, -24)
        return tray.get(request)["answers"]

    assert eventually(allowed) == {"approve": ["yes"]}
    eventually(lambda: not desktop.windows("Sayso card"), "the card to go")


@pytest.mark.parametrize("desktop", ["tray keyring"], indirect=True)
def test_an_inbox_that_opened_by_itself_takes_keys_after_f6(home, desktop):
    with closing(ProcessHub(home)) as hub:
        request = hub.ask("Send the report?")
        with closing(Tray(home)):
            type_into(desktop, desktop.window(r"Sayso \(1\)"))
            assert hub.get(request)["status"] == "open"

            desktop.tool("xdotool", "key", "F6")
            assert denied_by_key(desktop, hub, request)


@pytest.mark.parametrize("words", [["open"], []])
def test_an_inbox_that_a_program_raised_takes_keys_after_a_click(home, desktop, tray, words):
    request = tray.ask("Send the report?")
    desktop.tool("dunstctl", "set-paused", "true")
    assert home.sayso(*words).returncode == 0
    window = desktop.window()
    type_into(desktop, window)
    desktop.screenshot("inbox-locked")
    assert tray.get(request)["status"] == "open"

    desktop.click(window, 0.7, 0.6)
    assert denied_by_key(desktop, tray, request)


def test_a_shortcut_that_is_held_down_answers_once(home, desktop, tray):
    requests = [tray.ask(bot=name) for name in ("first", "second")]
    desktop.tool("dunstctl", "set-paused", "true")
    assert home.sayso("open").returncode == 0
    window = desktop.window()
    eventually(lambda: desktop.active_window == window)
    desktop.tool("xdotool", "key", "F6")

    def hold():
        held = ("keydown", "alt", "keydown", "a", "sleep", "2.5", "keyup", "a", "keyup", "alt")
        desktop.tool("xdotool", *held)  # Three times as long as the buttons pause.
        return tray.get(requests[0])["decision"]

    eventually(hold, "the first answer")
    assert tray.get(requests[1])["status"] == "open"
