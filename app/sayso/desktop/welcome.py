"""The page of the first start: connect the agents, see a notification, answer a demo."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from sayso.client import sample
from sayso.client.async_client import AsyncClient
from sayso.core.errors import SaysoError
from sayso.core.events import Item
from sayso.core.requests import Request
from sayso.core.text import one_line
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.surfaces import Surfaces
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.buttons import Button
from sayso.desktop.icons import icon
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, Divider, setting_row, title_label
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.settings.agent_list import AgentList
from sayso.desktop.settings.login_switch import LoginSwitch
from sayso.desktop.settings.page import order_tabs, section
from sayso.desktop.shortcut import GlobalShortcut
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Label, column, holding, named, row, scrolling
from sayso.desktop.windows import Window

_PURPOSE = "It waits in the tray, and tells you when an agent needs your decision."
_TEST_ALERT = Alert("welcome-test", "Sayso", "This is how a bot will get your attention.", ())
_SHOWN_NATIVELY = "Sent. If you saw nothing, turn off Do Not Disturb or allow Sayso's alerts."
_SHOWN_AS_CARD = "Shown as Sayso's own card: the system's notifications are off."


class Step(QWidget):
    """A thing to do, with a note on how it went."""

    def __init__(self, title: str, note: str, control: QWidget) -> None:
        super().__init__()
        self.note = Label(note, "muted", wrap=True)
        self.control = control
        self.setLayout(setting_row(title, self.note, control))


class WelcomeWindow(Window):
    def __init__(
        self,
        link: HubLink,
        native: NativeAlerts,
        surfaces: Surfaces,
        shortcut: GlobalShortcut,
        preferences: Preferences,
        memory: TrayState,
        show_inbox: Callable[[str | None], None],
    ) -> None:
        super().__init__(memory, "first-start", QSize(820, 660))
        self.setWindowTitle("Welcome to Sayso")
        self.setMinimumSize(560, 400)
        self._link = link
        self._native = native
        self._surfaces = surfaces
        self._shortcut = shortcut
        self._preferences = preferences
        self._show_inbox = show_inbox
        self._demo_id: str | None = None

        self.agents = AgentList(link, preferences.paths)
        test, demo = Button("Send a test", is_small=True), Button("Try a demo", is_small=True)
        test.clicked.connect(self._notify)
        demo.clicked.connect(self._start_demo)
        self.notification = Step("A notification", "See how an agent gets your attention.", test)
        self.demo = Step("A request", "A sample bot asks you, with evidence.", demo)
        login = LoginSwitch()
        self.at_login = Step("Start at login", "Sayso guards only while it runs.", login)
        login.failed.connect(lambda why: self.at_login.note.say(why, "danger"))
        done = Button("Done", "primary")
        done.clicked.connect(self.close)
        self.hint = Label(tone="muted")

        self._top = _heading(self.agents.connect_all)
        page = column(
            self._top,
            section("Connect your agents", self.agents),
            section("Try it", Card(self.notification, self.demo, self.at_login, padding=7)),
            None,
            spacing=18,
            margin=PAGE_MARGIN,
        )
        footer = row(self.hint, None, done)
        footer.setContentsMargins(PAGE_MARGIN, 12, PAGE_MARGIN, 12)
        self.setLayout(column(scrolling(page), Divider(), footer, spacing=0))
        # No button starts with the focus, so that a stray key changes no agent's settings.
        self._top.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._top.setFocus()
        order_tabs(self)
        link.updated.connect(self._on_updated)
        shortcut.changed.connect(self._show_hint)
        self._show_hint()

    def _show_hint(self) -> None:
        if keys := self._shortcut.keys:
            self.hint.say(f"{keys} opens the inbox from any program.")
        else:
            self.hint.say("Settings can give the inbox a global shortcut.")

    def _notify(self) -> None:
        def send(problem: str | None) -> None:
            self._surfaces.remove(_TEST_ALERT.key)
            self._surfaces.show(_TEST_ALERT)
            is_native = not problem and self._preferences.current.general.native_notifications
            self.notification.note.say(_SHOWN_NATIVELY if is_native else _SHOWN_AS_CARD)

        self._native.check(send, may_ask=True)

    def _start_demo(self) -> None:
        async def ask() -> Request:
            async with AsyncClient() as bot:
                pending = await bot.open(sample.TITLE, **sample.OPTIONS)
            return await self._link.approver.request(pending.id)

        if self._demo_id in self._link.waiting:
            self._show_inbox(self._demo_id)
        else:
            self.demo.control.setEnabled(False)
            self._link.background.run(ask(), self._on_demo_asked, self._on_demo_failed, owner=self)

    def _on_demo_asked(self, request: Request) -> None:
        self._demo_id = request.id
        self.demo.control.setEnabled(True)
        self.demo.note.say("The sample bot is waiting for your answer.", "muted")
        self._link.absorb(request)
        self._show_inbox(request.id)

    def _on_demo_failed(self, error: SaysoError) -> None:
        self.demo.control.setEnabled(True)
        self.demo.note.say(f"The sample bot could not ask: {error}", "danger")

    def _on_updated(self, item: Item) -> None:
        if isinstance(item, Request) and item.id == self._demo_id and not item.is_open:
            note = f", with your note “{one_line(item.note, 60)}”" if item.note else ""
            self.demo.note.say(f"The sample bot heard “{item.outcome}”{note}.", "good")


def _heading(corner: QWidget) -> QWidget:
    picture = named("Sayso's icon", QLabel())
    picture.setPixmap(icon().pixmap(QSize(44, 44), picture.devicePixelRatioF()))
    words = column(title_label("Welcome to Sayso"), Label(_PURPOSE, "muted", wrap=True), spacing=2)
    line = row(picture, words, corner, spacing=16)
    line.setStretch(1, 1)
    return holding(line)
