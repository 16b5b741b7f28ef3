"""One wake, with what its task has been through."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtWidgets import QInputDialog, QWidget

from sayso.client.approver.wakes import WakesClient
from sayso.core.errors import SaysoError
from sayso.core.text import one_line, reveal
from sayso.core.times import clock_time
from sayso.core.values import parse
from sayso.core.wakes import Handover, TaskContext, Wake, WakeStatus
from sayso.desktop.buttons import Button
from sayso.desktop.inbox.lines import labelled
from sayso.desktop.inbox.pane import Pane, Slot
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, Shaded, section_label
from sayso.desktop.queue import names_of
from sayso.desktop.wakes.wording import standing_of, task_name
from sayso.desktop.widgets import (
    Banner,
    Elided,
    Label,
    Paragraph,
    column,
    row,
)


class WakeView(Pane):
    def __init__(self, wake: Wake, link: HubLink) -> None:
        super().__init__("The wake")
        self.wake = wake
        self.standing = standing_of(wake)
        self._link = link
        self._wakes_client = WakesClient(link.approver.hub)
        self.set_source(*names_of(wake.bot))
        self.set_headline(self.standing)
        self.banner, self._earlier = Banner(), Slot(spacing=8)
        is_trouble = wake.status in (WakeStatus.UNDELIVERED, WakeStatus.EXPIRED)
        for part in (
            self.banner,
            Shaded(Paragraph(reveal(wake.notes))),
            _facts(wake),
            self._earlier,
        ):
            self.add(part)
        self.banner.say(one_line(wake.remark, 400), "warning" if is_trouble else "muted")

        self.give, self.cancel = Button("&Give to…", "quiet"), Button("&Cancel the wake")
        self.run_now = Button("Run now", "primary", keys="Alt+R")
        self.give.clicked.connect(self._choose_bot)
        self.cancel.clicked.connect(lambda: self._act(self._wakes_client.cancel(wake.id)))
        self.run_now.clicked.connect(lambda: self._act(self._wakes_client.run_now(wake.id)))
        self.run_now.setEnabled(wake.status is not WakeStatus.CLAIMED)
        self.footer.addLayout(row(self.give, None, self.cancel, self.run_now))
        self.controls.setVisible(wake.status.is_open)
        link.background.run(self._wakes_client.context(wake), self._on_context, owner=self)

    def _on_context(self, context: TaskContext) -> None:
        attempts = [
            column(
                Label(
                    f"Attempt {each.attempt}, woken {clock_time(each.ended_at or each.at)}", "muted"
                ),
                Paragraph(reveal(each.notes)),
                spacing=2,
            )
            for each in reversed(context.consumed)
            if each.attempt < self.wake.attempt
        ]
        if attempts:
            self._earlier.fill(section_label("Earlier"), Card(*attempts))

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


def _facts(wake: Wake) -> QWidget:
    facts = {
        "Task": task_name(wake),
        "Attempt": f"{wake.attempt}" + (f" of {wake.max_attempts}" if wake.max_attempts else ""),
        "Set for": clock_time(wake.at),
        "Deadline": clock_time(wake.deadline) if wake.deadline else "",
    }
    return labelled(*((name, Elided(fact)) for name, fact in facts.items() if fact))
