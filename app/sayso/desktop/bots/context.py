"""What led to a request: the person's words, the agent's, and its last steps."""

from PySide6.QtWidgets import QLayout, QWidget

from sayso.core.bots.roster import RunDetail
from sayso.core.requests import Request
from sayso.core.text import clip_middle, reveal
from sayso.desktop.bots.steps import step_lines
from sayso.desktop.bots.watcher import RunWatcher
from sayso.desktop.inbox.lines import labelled
from sayso.desktop.inbox.pane import Slot
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Paragraph, column

_MAX_QUOTED_CHARS = 400
_MAX_STEPS = 3


class RequestContext(QWidget):
    def __init__(self, request: Request, link: HubLink) -> None:
        super().__init__()
        self._request = request
        self._slot = Slot()
        self._watcher = None
        self.setLayout(column(self._slot))
        if request.run and request.is_open:  # Later, the run would tell of what came after.
            self._watcher = RunWatcher(link, request.run, self)
            self._watcher.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        request, detail = self._request, self._watcher.detail if self._watcher else None
        lines: list[tuple[str, QWidget | QLayout]] = list(you_said(detail))
        purpose = request.action.purpose if request.action else None
        latest = detail.dialogue[-1] if detail and detail.dialogue else None
        if words := (latest.text if latest and latest.by == "agent" else purpose):
            lines.append(("It said", quotation(words)))
        if detail:
            before = [
                step
                for step in detail.steps
                if step.status != "running" and step.at < request.created_at
            ]
            if steps := step_lines(before[-_MAX_STEPS:], detail.run.project):
                lines.append(("Before", column(*steps, spacing=5)))
        self._slot.fill(*([labelled(*lines)] if lines else []))


def you_said(detail: RunDetail | None, task: str | None = None) -> list[tuple[str, QWidget]]:
    """The person's last message. A task that a bot reports is not put in their mouth."""
    said = [each.text for each in detail.dialogue if each.by == "person"] if detail else []
    if said:
        return [("You said", quotation(said[-1]))]
    task = task or (detail.run.task if detail else None)
    return [("Task", quotation(task))] if task else []


def quotation(text: str) -> Paragraph:
    return Paragraph(reveal(" ".join(clip_middle(text, _MAX_QUOTED_CHARS).split())))
