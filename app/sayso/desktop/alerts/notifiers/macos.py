"""Notifications on macOS, through desktop-notifier. It can be imported only in an app bundle."""

from typing import Any, NoReturn

from desktop_notifier import DEFAULT_SOUND, Button, Notification, Urgency
from desktop_notifier.backends import macos
from rubicon.objc import objc_method
from rubicon.objc.runtime import objc_block, objc_id

from sayso.core.errors import Unavailable
from sayso.desktop.alerts.notifiers.base import APP_NAME, Listener
from sayso.desktop.alerts.wording import Alert

_SOUND, _LIST, _BANNER = 1 << 1, 1 << 3, 1 << 4  # UNNotificationPresentationOptions.


class SaysoNotificationDelegate(macos.NotificationCenterDelegate):
    """Without this method, macOS shows nothing while one of Sayso's windows is in front."""

    @objc_method  # type: ignore[untyped-decorator]
    def userNotificationCenter_willPresentNotification_withCompletionHandler_(
        self, center: objc_id, notification: objc_id, completion_handler: objc_block
    ) -> None:
        completion_handler(_SOUND | _LIST | _BANNER)


def _raise_refusal(error: Any, prefix: str) -> NoReturn:
    raise Unavailable(f"macOS refused: {error.localizedDescription}")


# WORKAROUND: the library only logs a refusal, and then reports the notification as sent.
# https://github.com/samschott/desktop-notifier/blob/v6.2.0/src/desktop_notifier/backends/macos.py
macos.log_nserror = _raise_refusal


class MacNotifier(macos.CocoaNotificationCenter):
    def __init__(self, listener: Listener) -> None:
        super().__init__(APP_NAME)
        self.nc_delegate = SaysoNotificationDelegate.alloc().init()  # `nc` holds it weakly.
        self.nc_delegate.implementation = self
        self.nc.delegate = self.nc_delegate
        self.on_clicked = lambda key: listener.pressed(key, "")
        self.on_button_pressed = listener.pressed
        self.on_dismissed = listener.closed

    async def check(self, *, may_ask: bool) -> None:
        # macOS asks the person only the first time, and waits for their answer.
        if not await (self.request_authorisation() if may_ask else self.has_authorisation()):
            raise Unavailable("macOS has not been allowed to show Sayso's notifications")

    async def show(self, alert: Alert, *, with_sound: bool) -> None:
        await self.check(may_ask=True)
        await self._send(
            Notification(
                identifier=alert.key,
                title=alert.title,
                message=alert.body,
                urgency=Urgency.Low if alert.is_quiet else Urgency.Normal,
                sound=DEFAULT_SOUND if with_sound else None,
                buttons=tuple(Button(each.value, identifier=each.id) for each in alert.choices),
            )
        )

    async def remove(self, key: str) -> None:
        await self.clear(key)
