"""Putting a kept copy back, after showing what that would change."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sayso.client.approver.copies import CopiesClient
from sayso.core.copies import UndoAction, UndoPlan, UndoResult, UndoStep
from sayso.core.errors import Conflict, SaysoError
from sayso.core.text import one_line, plural
from sayso.core.times import clock_time
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import project_name
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.inbox.lines import card_line, code_label, marked_line
from sayso.desktop.inbox.pane import PaneDialog, Slot
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark
from sayso.desktop.panels import Card
from sayso.desktop.widgets import Banner, InputGuard, Label, Tone, column, row

_MAX_LISTED_STEPS = 100
_ACTIONS: dict[UndoAction, tuple[str, Tone]] = {
    UndoAction.CREATE: ("comes back", "good"),
    UndoAction.OVERWRITE: ("is replaced", "warning"),
    UndoAction.REMOVE: ("is removed", "danger"),
    UndoAction.SKIP: ("is skipped", "muted"),
}
_KEPT_FIRST = "What is in the way is kept first, so you can undo this too."


class RestoreDialog(PaneDialog):
    restored = Signal(str)  # What was done, in words.

    def __init__(self, link: HubLink, copy_id: str, parent: QWidget) -> None:
        super().__init__("Restore", "What restoring would do", parent)
        self._link = link
        self._copy_id = copy_id
        self._client = CopiesClient(link.approver.hub)
        self._plan: UndoPlan | None = None
        self.pane.set_headline("Looking at what is there now…")
        self.pane.add(slot := Slot())
        self._slot = slot
        self.banner = Banner()
        self.cancel, self.restore = Button("Cancel"), Button("Restore", "primary", keys="Alt+R")
        self.pane.footer.addLayout(column(self.banner, row(None, self.cancel, self.restore)))
        self.cancel.clicked.connect(self.reject)
        self.restore.clicked.connect(self._on_restore_clicked)
        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_button)
        self._load()

    def _load(self) -> None:
        self._set_plan(None)
        planning = self._client.plan(self._copy_id)
        self._link.background.run(planning, self._on_plan, self._on_no_plan, owner=self)

    def _set_plan(self, plan: UndoPlan | None) -> None:
        self._plan = plan
        self._guard.raise_()

    def _update_button(self) -> None:
        is_useful = self._plan is not None and self._plan.changes_anything
        self.restore.setEnabled(is_useful and not self._guard.is_up)

    def _on_plan(self, plan: UndoPlan) -> None:
        kept = plan.kept
        self.pane.set_source(
            project_name(kept.project), f"kept at {clock_time(kept.created_at)}, before this ran"
        )
        headline = f"Restore {one_line(kept.summary)}?"
        self.pane.set_headline(headline if plan.changes_anything else "There is nothing to restore")
        steps = [_steps(plan.steps, sum(plan.counts.values()))] if plan.steps else []
        replaces = plan.counts.keys() & {UndoAction.OVERWRITE, UndoAction.REMOVE}
        notes = [marked_line(Mark.UNDO, _KEPT_FIRST, "good")] if replaces else []
        if not plan.steps:
            notes.append(marked_line(Mark.CHECK, "All is as it was before the call.", "muted"))
        self._slot.fill(CommandBox(kept.command, "The call"), *notes, *steps)
        self._set_plan(plan)

    def _on_no_plan(self, error: SaysoError) -> None:
        self.pane.set_headline("This copy cannot be restored")
        self.banner.say(str(error))

    def _on_restore_clicked(self) -> None:
        if plan := self._plan:
            self._set_plan(None)
            restoring = self._client.restore(plan)
            self._link.background.run(restoring, self._on_restored, self._on_refused, owner=self)

    def _on_restored(self, result: UndoResult) -> None:
        self.restored.emit(f"Restored {one_line(result.kept.summary, 40)}")
        if not result.skipped:
            self.accept()
            return
        self.pane.set_headline(f"Restored, but for {plural(result.skipped_count, 'thing')}")
        self._slot.fill(_steps(result.skipped, result.skipped_count))
        self.cancel.setText("Close")
        self.restore.hide()

    def _on_refused(self, error: SaysoError) -> None:
        is_outdated = isinstance(error, Conflict)
        self.banner.say(f"{error}" + " The plan above is renewed." * is_outdated)
        self._load()


def _steps(steps: Sequence[UndoStep], count: int) -> Card:
    card = Card(padding=7)
    for step in steps[:_MAX_LISTED_STEPS]:
        words, tone = _ACTIONS[step.action]
        aside = ": ".join(filter(None, (words, step.note)))
        card.add_row(card_line(code_label(step.target), aside=aside, tone=tone))
    if more := count - len(steps[:_MAX_LISTED_STEPS]):
        card.add_row(Label(f"and {more:,} more", "muted"))
    return card
