"""The global shortcut on systems that cannot run here. tests/e2e presses it on X11."""

import ctypes
from contextlib import closing
from ctypes import wintypes
from unittest.mock import MagicMock

import pytest
from dbus_fast import Variant

from sayso.core.shortcuts import Shortcut
from sayso.desktop import shortcut
from sayso.desktop.background import Background
from sayso.desktop.preferences import Preferences
from sayso.desktop.shortcut.macos import MacBinding
from sayso.desktop.shortcut.windows import WindowsBinding
from tests.support.buses import Service, private_bus
from tests.support.waiting import PATIENCE

SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("alt + control+y", "Ctrl+Alt+Y"),
        ("Cmd+Shift+f12", "Shift+Super+F12"),
        ("Win+space", "Super+Space"),
    ],
)
def test_keys_are_read_as_people_write_them(written, read):
    assert str(Shortcut.parse(written)) == read


@pytest.mark.parametrize("written", ["Y", "Shift+Y", "Ctrl+", "Ctrl+F13", "Hyper+Y", "Ctrl+Ü"])
def test_keys_that_would_swallow_typing_or_are_unknown_are_refused(written):
    with pytest.raises(ValueError, match=r"like \"Ctrl\+Alt\+Y\""):
        Shortcut.parse(written)


class Portal(Service):
    """As in xdg-desktop-portal's org.freedesktop.portal.GlobalShortcuts.xml."""

    name, path = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
    session = f"{path}/session/1/sayso"
    status = 0

    def Register(self, call):
        return "", []

    def CreateSession(self, call):
        assert "session_handle_token" in call.body[0]
        return self._respond(call, 0, session_handle=Variant("s", self.session))

    def BindShortcuts(self, call):
        assert (call.signature, call.body[0]) == ("oa(sa{sv})sa{sv}", self.session)
        [(self.id, self.wanted)] = call.body[1]
        bound = [[self.id, {"trigger_description": Variant("s", "Press Meta+I")}]]
        return self._respond(call, self.status, shortcuts=Variant("a(sa{sv})", bound))

    def _respond(self, call, status, **results):
        request = f"{self.path}/request/1/t{len(self.calls)}"
        response = ("org.freedesktop.portal.Request", "Response", "ua{sv}", status, results)
        self.emit(*response, to=call.sender, path=request)
        return "o", [request]


@pytest.fixture
def on_wayland(home, qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(shortcut, "_is_wayland", lambda: True)
    with private_bus(tmp_path, monkeypatch), closing(Background()) as background:
        preferences = Preferences(home.paths)
        with closing(shortcut.GlobalShortcut(preferences, background)) as made:
            yield made, lambda keys: preferences.set(("general", "shortcut"), keys)


def test_on_wayland_the_portal_is_asked_once_the_person_sets_keys(on_wayland, qtbot, monkeypatch):
    bound, set_keys = on_wayland
    monkeypatch.setattr(shortcut, "use_token", (tokens := []).append)
    with closing(Portal()) as portal:
        assert bound.awaits_consent
        set_keys("Super+Shift+I")
        qtbot.waitUntil(lambda: bound.keys == "Press Meta+I", timeout=PATIENCE * 1_000)
        assert [call.member for call in portal.calls] == [
            "Register",
            "CreateSession",
            "BindShortcuts",
        ]
        assert portal.wanted["preferred_trigger"].value == "SHIFT+LOGO+i"
        with qtbot.waitSignal(bound.pressed, timeout=PATIENCE * 1_000):
            options = {"activation_token": Variant("s", "token-1")}
            portal.emit(SHORTCUTS, "Activated", "osta{sv}", portal.session, portal.id, 0, options)
        assert tokens == ["token-1"]

        portal.status = 1  # The person cancels the desktop's dialog.
        set_keys("Ctrl+F2")
        qtbot.waitUntil(lambda: bool(bound.problem), timeout=PATIENCE * 1_000)
        assert (bound.keys, bound.problem) == ("", "the desktop did not take the shortcut")


def test_on_wayland_a_desktop_with_no_such_portal_is_named(on_wayland, qtbot):
    bound, set_keys = on_wayland
    set_keys("Ctrl+F2")
    qtbot.waitUntil(lambda: bool(bound.problem), timeout=PATIENCE * 1_000)
    assert bound.problem == "this desktop lets no program set a shortcut"


def test_on_windows_the_hot_key_is_registered_and_its_message_taken(qapp, monkeypatch):
    """The numbers are those of RegisterHotKey and WM_HOTKEY in WinUser.h."""
    monkeypatch.setattr(ctypes, "windll", windll := MagicMock(), raising=False)
    on_pressed = MagicMock()
    with closing(WindowsBinding(Shortcut.parse("Ctrl+Alt+Y"), on_pressed)) as binding:
        _, hotkey, modifiers, key = windll.user32.RegisterHotKey.call_args.args
        assert (modifiers, key) == (0x4000 + 0x2 + 0x1, 0x59)
        for number, is_taken in ((0x0100, False), (0x0312, True)):
            message = wintypes.MSG(message=number, wParam=hotkey)
            address = ctypes.addressof(message)
            assert binding.nativeEventFilter(b"windows_generic_MSG", address) == (is_taken, 0)
    on_pressed.assert_called_once()
    windll.user32.UnregisterHotKey.assert_called_once_with(None, hotkey)
    windll.user32.RegisterHotKey.return_value = 0
    with pytest.raises(OSError, match="another program"):
        WindowsBinding(Shortcut.parse("Ctrl+Alt+Y"), on_pressed)


@pytest.mark.parametrize(
    ("keys", "code", "modifiers"),
    [
        ("Ctrl+Alt+Y", 0x10, 0x1800),
        ("Cmd+M", 0x2E, 0x100),
        ("Alt+Space", 0x31, 0x800),
        ("Cmd+Shift+F5", 0x60, 0x300),
        ("Ctrl+0", 0x1D, 0x1000),
    ],
)
def test_on_macos_the_hot_key_is_registered_and_handled(monkeypatch, keys, code, modifiers):
    """The numbers are those of Events.h and CarbonEvents.h in HIToolbox."""
    carbon, on_pressed = MagicMock(), MagicMock()
    carbon.GetApplicationEventTarget.return_value = 1
    carbon.RegisterEventHotKey.return_value = 0
    monkeypatch.setattr(ctypes, "CDLL", lambda _: carbon)
    with closing(MacBinding(Shortcut.parse(keys), on_pressed)):
        assert carbon.RegisterEventHotKey.call_args.args[:2] == (code, modifiers)
        _, handler, _, kinds, *_ = carbon.InstallEventHandler.call_args.args
        assert (kinds._obj.code, kinds._obj.number) == (0x6B657962, 5)
        assert handler(None, None, None) == 0
    on_pressed.assert_called_once()
    carbon.UnregisterEventHotKey.assert_called_once()
