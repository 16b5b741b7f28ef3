"""One wake, with what its task has been through."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtWidgets import QInputDialog, QPushButton, QWidget

from sayso.client.approver.wakes import WakesClient
from sayso.core.errors import SaysoError
from sayso.core.text import capitalised, one_line, reveal
from sayso.core.times import clock_time
from sayso.core.values import parse
from sayso.core.wakes import Handover, TaskContext, Wake, WakeStatus
from sayso.desktop.inbox.heading import Heading
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, Label, Paragraph, column, emphasised, row, scrolling


class WakeView(QWidget):
    def __init__(self, wake: Wake, link: HubLink) -> None:
        super().__init__()
        self.wake = wake
        self.standing = wake.standing()
        self._link = link
        self._wakes_client = WakesClient(link.approver.hub)
        title = Label(capitalised(self.standing))
        title.setFont(emphasised(title.font(), 1.3))
        self.banner = Banner()
        is_trouble = wake.status in (WakeStatus.UNDELIVERED, WakeStatus.EXPIRED)
        self.banner.say(one_line(wake.remark, 400), "warning" if is_trouble else "muted")
        self._earlier = column(spacing=6)
        notes = scrolling(column(Paragraph(reveal(wake.notes)), self._earlier, None, spacing=18))

        self.give = QPushButton("&Give to…")
        self.cancel = QPushButton("&Cancel")
        self.run_now = QPushButton("&Run now")
        self.give.clicked.connect(self._choose_bot)
        self.cancel.clicked.connect(lambda: self._act(self._wakes_client.cancel(wake.id)))
        self.run_now.clicked.connect(lambda: self._act(self._wakes_client.run_now(wake.id)))
        self.run_now.setEnabled(wake.status is not WakeStatus.CLAIMED)
        top = (Heading(wake.bot, wake.id), title, Paragraph(_facts(wake), "muted"), self.banner)
        buttons = row(self.give, None, self.cancel, self.run_now)
        self.setLayout(column(*top, notes, buttons, spacing=10, margin=16))
        for button in (self.give, self.cancel, self.run_now):
            button.setVisible(wake.status.is_open)
        link.background.run(self._wakes_client.context(wake), self._on_context, owner=self)

    def _on_context(self, context: TaskContext) -> None:
        for earlier in reversed(context.consumed):
            if earlier.attempt < self.wake.attempt:
                when = clock_time(earlier.ended_at or earlier.at)
                self._earlier.addWidget(Label(f"Attempt {earlier.attempt}, woken {when}", "muted"))
                self._earlier.addWidget(Paragraph(reveal(earlier.notes)))

    def _choose_bot(self) -> None:
        self._link.background.run(
            self._link.approver.bots(), self._offer_bots, self._on_failed, owner=self
        )

    def _offer_bots(self, names: list[str]) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Give the task to another bot")
        dialog.setLabelText("This wake is cancelled, and the task goes to:")
        dialog.setComboBoxItems([name for name in names if name != self.wake.bot])
        dialog.setComboBoxEditable(True)
        dialog.textValueSelected.connect(lambda bot: self._act(self._give_to(bot)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    async def _give_to(self, bot: str) -> None:
        handover = parse(Handover, {"bot": bot, "person": self.wake.person})
        await self._wakes_client.give(self.wake.task, handover)

    def _act(self, work: Coroutine[Any, Any, object]) -> None:
        """The hub's event brings the page up to date."""
        self._link.background.run(work, failed=self._on_failed, owner=self)

    def _on_failed(self, error: SaysoError) -> None:
        self.banner.say(str(error), "danger")


def _facts(wake: Wake) -> str:
    attempt = f"attempt {wake.attempt}" + (f" of {wake.max_attempts}" if wake.max_attempts else "")
    facts = [f"Task: {one_line(wake.task, 200)}", attempt, f"set for {clock_time(wake.at)}"]
    if wake.deadline:
        facts.append(f"deadline {clock_time(wake.deadline)}")
    return " · ".join(facts)
