"""Toasts on Windows. desktop-notifier registers the app and reads the clicks."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from desktop_notifier import Icon
from desktop_notifier.backends import winrt
from winrt.windows.data.xml.dom import XmlDocument
from winrt.windows.ui.notifications import ToastNotification, ToastNotificationPriority

from sayso.core.errors import Unavailable
from sayso.desktop.alerts.notifiers.base import APP_ICON, APP_NAME, Listener
from sayso.desktop.alerts.wording import Alert


class WindowsNotifier(winrt.WinRTDesktopNotifier):
    def __init__(self, listener: Listener) -> None:
        super().__init__(APP_NAME, Icon(path=APP_ICON))
        self._listener = listener
        self.on_clicked = lambda key: listener.pressed(key, "")
        self.on_button_pressed = listener.pressed
        self.on_dismissed = listener.closed

    async def check(self, *, may_ask: bool) -> None:
        if not await self.has_authorisation():
            raise Unavailable("Windows has Sayso's notifications switched off")

    async def show(self, alert: Alert, *, with_sound: bool) -> None:
        # WORKAROUND: the library's own toast cannot stay, and its failure is only logged.
        # https://github.com/samschott/desktop-notifier/blob/v6.2.0/src/desktop_notifier/backends/winrt.py
        await self.check(may_ask=True)
        document = XmlDocument()
        document.load_xml(_toast_xml(alert, with_sound))
        toast = ToastNotification(document)
        toast.tag, toast.group = alert.key, winrt.DEFAULT_GROUP
        if alert.is_grave:
            toast.priority = ToastNotificationPriority.HIGH
        toast.add_activated(winrt.eventloop_wrapper(self._on_activated))
        toast.add_dismissed(winrt.eventloop_wrapper(self._on_dismissed))
        toast.add_failed(self._on_failed)
        self.notifier.show(toast)

    async def remove(self, key: str) -> None:
        await self.clear(key)

    def _on_failed(self, sender: Any, failed_args: Any) -> None:
        self._listener.lost(sender.tag)


def _toast_xml(alert: Alert, with_sound: bool) -> str:
    """https://learn.microsoft.com/en-us/uwp/schemas/tiles/toastschema/element-toast"""
    toast = Element("toast", launch=winrt.DEFAULT_ACTION)
    if alert.stays:  # Windows honours this only with a button that activates in the background.
        toast.set("scenario", "reminder")
    binding = SubElement(SubElement(toast, "visual"), "binding", template="ToastGeneric")
    for text in (alert.title, alert.body):
        SubElement(binding, "text").text = text
    actions = SubElement(toast, "actions")
    for choice in alert.choices:
        button = SubElement(actions, "action", content=choice.value, activationType="background")
        button.set("arguments", winrt.BUTTON_ACTION_PREFIX + choice.id)
    sound = {"src": "ms-winsoundevent:Notification.Default"} if with_sound else {"silent": "true"}
    SubElement(toast, "audio", sound)
    return tostring(toast, encoding="unicode")
