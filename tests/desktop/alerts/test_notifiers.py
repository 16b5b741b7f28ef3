"""The notifiers of systems that cannot run here, against fakes of what they call.

The real desktop-notifier backends run on top of the fakes for macOS and Windows.
"""

import asyncio
import ctypes
import importlib
import os
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock
from xml.etree.ElementTree import fromstring

import pytest
from packaging.version import Version

from sayso.core.errors import Unavailable
from sayso.desktop import macos_app
from sayso.desktop.alerts import notifiers
from sayso.desktop.alerts.notifiers import Listener
from sayso.desktop.alerts.wording import Alert, Choice
from tests.support.buses import Service, private_bus

REQUEST = Alert("a1", "infra · Run", "a <b> & c", (Choice.DENY, Choice.ALLOW), stays=True)
NEWS = Alert("n1", "infra · Done", "All done")
NOTIFICATIONS = "org.freedesktop.Notifications"


class GnomeShell(Service):
    """As in gnome-shell's js/ui/notificationDaemon.js."""

    name, path = NOTIFICATIONS, "/org/freedesktop/Notifications"

    def GetServerInformation(self, call):
        return "ssss", ["gnome-shell", "GNOME", "48.0", "1.2"]

    def GetCapabilities(self, call):
        return "as", [["actions", "body", "body-markup", "icon-static", "persistence", "sound"]]

    def Notify(self, call):
        return "u", [len(self.notified)]

    def CloseNotification(self, call):
        return "", []

    @property
    def notified(self):
        return [call.body for call in self.calls if call.member == "Notify"]


def test_on_gnome_a_request_stays_and_review_brings_its_token(screen, hub, tmp_path, monkeypatch):
    getenv = ctypes.CDLL(None).getenv  # Qt reads the C library's environment.
    getenv.restype = ctypes.c_char_p
    tokens = []
    with private_bus(tmp_path, monkeypatch), closing(GnomeShell()) as shell:
        announcer = screen.desktop.announcers[screen.desktop.link]
        announcer.review_wanted.connect(lambda _: tokens.append(getenv(b"XDG_ACTIVATION_TOKEN")))
        hub.ask()
        screen.until(lambda: shell.notified)
        hub.notify(kind="done")
        screen.until(lambda: len(shell.notified) == 2)
        hints = [{name: hint.value for name, hint in each[6].items()} for each in shell.notified]
        assert [(each["urgency"], each["desktop-entry"]) for each in hints] == [
            (2, "app.sayso"),
            (1, "app.sayso"),
        ]
        with closing(GnomeShell()) as other:  # It does not own the name.
            other.emit(
                NOTIFICATIONS, "ActionInvoked", "us", 1, Choice.ALLOW.id, to=shell.calls[0].sender
            )
            shell.emit(NOTIFICATIONS, "ActivationToken", "us", 1, "token-1")
            shell.emit(NOTIFICATIONS, "ActionInvoked", "us", 1, "default")
            screen.until(lambda: tokens)
    os.unsetenv("XDG_ACTIVATION_TOKEN")
    assert (tokens, len(hub.waiting())) == ([b"token-1"], 1)


@pytest.fixture
def listener():
    return Listener(MagicMock(), MagicMock(), MagicMock(), MagicMock())


@pytest.fixture
def load(monkeypatch):
    """Import a notifier on top of fake modules, and forget it afterwards."""
    loaded = []

    def load(system, backend, fakes):
        for name, fake in fakes.items():
            monkeypatch.setitem(sys.modules, name, fake)
        names = f"desktop_notifier.backends.{backend}", f"sayso.desktop.alerts.notifiers.{system}"
        loaded.extend(names)
        return [importlib.import_module(name) for name in names][-1]

    yield load
    for name in loaded:
        package, _, module = name.rpartition(".")
        del sys.modules[name]
        delattr(sys.modules[package], module)


@pytest.fixture
def windows(load, listener):
    """Windows.UI.Notifications, as pywinrt projects it."""
    toasts = MagicMock()
    toasts.ToastNotification.side_effect = lambda document: MagicMock(document=document)
    manager = toasts.ToastNotificationManager.get_default()
    system = manager.create_toast_notifier_with_id()
    system.setting = toasts.NotificationSetting.ENABLED
    others = ("winreg", "winrt", "winrt.system", "winrt.windows.applicationmodel.core")
    fakes = {name: MagicMock() for name in others} | {
        "winrt.windows.ui.notifications": toasts,
        "winrt.windows.data.xml.dom": SimpleNamespace(XmlDocument=MagicMock),
    }
    return load("windows", "winrt", fakes).WindowsNotifier(listener), system


def test_on_windows_a_request_stays_and_its_buttons_and_failure_come_back(windows, listener):
    notifier, system = windows

    async def show(alert):
        await notifier.show(alert, with_sound=alert.stays)
        (toast,) = system.show.call_args.args
        return toast, fromstring(toast.document.load_xml.call_args.args[0])

    async def story():
        _, news = await show(NEWS)
        assert (news.get("scenario"), news.find("audio").attrib) == (None, {"silent": "true"})
        toast, xml = await show(REQUEST)
        assert [text.text for text in xml.iter("text")] == [REQUEST.title, REQUEST.body]
        deny, _ = buttons = list(xml.iter("action"))
        # The schema ignores the scenario unless a button activates in the background.
        assert xml.get("scenario") == "reminder"
        assert {button.get("activationType") for button in buttons} == {"background"}
        pressed = SimpleNamespace(arguments=deny.get("arguments"))
        toast.add_activated.call_args.args[0](toast, SimpleNamespace(as_=lambda _: pressed))
        await asyncio.sleep(0)
        toast.add_failed.call_args.args[0](toast, None)
        system.setting = "DisabledForApplication"
        with pytest.raises(Unavailable, match="switched off"):
            await show(REQUEST)

    asyncio.run(story())
    listener.chosen.assert_called_once_with("a1", Choice.DENY)
    listener.lost.assert_called_once_with("a1")


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()

    def init(self):
        return self


class NotificationCenter(MagicMock):
    """UNUserNotificationCenter. It takes no request before it has been authorised."""

    is_granted, is_asked, refusal = True, False, None

    def requestAuthorizationWithOptions(self, options, completionHandler):
        self.is_asked = True
        completionHandler(self.is_granted, None)

    def getNotificationCategoriesWithCompletionHandler(self, handler):
        handler(MagicMock())

    def addNotificationRequest(self, request, withCompletionHandler):
        assert self.is_asked
        withCompletionHandler(self.refusal)


@pytest.fixture
def mac(load, listener):
    classes = {"UNUserNotificationCenter": MagicMock()}
    center = classes["UNUserNotificationCenter"].currentNotificationCenter.return_value = (
        NotificationCenter()
    )
    objc = SimpleNamespace(
        NSObject=NSObject,
        ObjCClass=lambda name: classes.setdefault(name, MagicMock()),
        objc_method=lambda method: method,
        py_from_ns=lambda value: value,
    )
    fakes = {
        "rubicon.objc": objc,
        "rubicon.objc.runtime": MagicMock(),
        "desktop_notifier.backends.macos_support": SimpleNamespace(macos_version=Version("15")),
    }
    return load("macos", "macos", fakes).MacNotifier(listener), center


def test_on_macos_permission_is_asked_at_first_need_and_a_refusal_is_a_failure(mac):
    notifier, center = mac
    assert not center.is_asked
    asyncio.run(notifier.show(REQUEST, with_sound=True))
    center.refusal = SimpleNamespace(localizedDescription="Notifications are not allowed")
    with pytest.raises(Unavailable, match="macOS refused: Notifications are not allowed"):
        asyncio.run(notifier.show(REQUEST, with_sound=True))
    center.is_granted = False
    with pytest.raises(Unavailable, match="has not been allowed"):
        asyncio.run(notifier.show(REQUEST, with_sound=True))


def test_on_macos_a_banner_shows_while_sayso_is_in_front_and_takes_a_click(mac, listener):
    delegate, options = mac[1].delegate, []
    delegate.userNotificationCenter_willPresentNotification_withCompletionHandler_(
        None, None, options.append
    )
    assert options == [2 + 8 + 16]  # Sound, list and banner in UNUserNotificationCenter.h.
    response = MagicMock(actionIdentifier="com.apple.UNNotificationDefaultActionIdentifier")
    response.notification.request.identifier = "a1"
    delegate.userNotificationCenter_didReceiveNotificationResponse_withCompletionHandler_(
        None, response, MagicMock()
    )
    listener.chosen.assert_called_once_with("a1", Choice.REVIEW)


@pytest.mark.parametrize(("is_frozen", "is_in_an_app"), [(False, True), (True, False)])
def test_on_macos_only_sayso_s_own_app_notifies(monkeypatch, listener, is_frozen, is_in_an_app):
    support = SimpleNamespace(is_bundle=lambda: is_in_an_app)
    monkeypatch.setitem(sys.modules, "desktop_notifier.backends.macos_support", support)
    monkeypatch.setattr(notifiers, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(notifiers, "IS_BUNDLE", is_frozen)
    with pytest.raises(Unavailable, match=r"only for the Sayso\.app bundle"):
        notifiers.create_notifier(listener)


def test_on_macos_there_is_no_dock_icon_and_children_are_left_alone(qtbot, monkeypatch):
    variable, objc = "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM", MagicMock()
    monkeypatch.setitem(sys.modules, "rubicon.objc", objc)
    macos_app.before_qt_starts()
    assert os.environ[variable]
    macos_app.after_qt_started()
    objc.ObjCClass.assert_called_once_with("NSApplication")
    objc.ObjCClass().sharedApplication.setActivationPolicy_.assert_called_once_with(1)
    qtbot.waitUntil(lambda: variable not in os.environ, timeout=20_000)
