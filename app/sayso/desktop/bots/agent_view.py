"""One agent: its notice or its reply, what it did last, and the means to answer it."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from sayso.core.bots.messages import Message
from sayso.core.bots.record import MAX_CONTINUATIONS
from sayso.core.errors import SaysoError
from sayso.core.events import Item
from sayso.core.kinds import Kind
from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.core.times import clock_time
from sayso.desktop.bots.context import you_said
from sayso.desktop.bots.report import notice_parts, work_parts
from sayso.desktop.bots.steering import Steering
from sayso.desktop.bots.watcher import RunWatcher
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import headline_of
from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.inbox.lines import labelled, marked_line
from sayso.desktop.inbox.pane import Pane, Slot
from sayso.desktop.inbox.request.body import request_body
from sayso.desktop.inbox.request.retry_button import RetryButton
from sayso.desktop.inbox.rows import age
from sayso.desktop.marks import Mark
from sayso.desktop.queue import Listed, Section, State
from sayso.desktop.widgets import Banner, InputGuard, Paragraph

_CAPPED = (
    f"Sayso has kept it going {MAX_CONTINUATIONS} times in a row. "
    "Its other messages wait until you send one."
)
_AT_PROMPT = "Only its terminal can answer this prompt."
_RETRY = "Your last turn ended with an error. Please try again, from where you stopped."
_UNANSWERED = "This call was held, and nobody answered in time. It did not run."
_AT_REST = (State.FINISHED, State.SCHEDULED, State.EXPIRED_HOLD)
_BLOCKED_AT_A_CALL = (State.AT_PROMPT, State.EXPIRED_HOLD)


class AgentView(Pane):
    answered = Signal(str)  # The person is done with it. With what they did, in a word or two.

    def __init__(self, listed: Listed) -> None:
        super().__init__("The agent's work")
        self._listed = listed
        self._link = link = listed.link
        self._run = listed.run_id
        self._shown: dict[Slot, object] = {}
        self._is_looked_at = False
        self._held: Request | None = None  # The one that nobody answered.
        self._call, self._said, self._reply, self._work = slots = [Slot() for _ in range(4)]
        for slot in slots:
            self.add(slot)

        self._capped = Banner()
        self.dismiss = Button("Dismiss", keys="Alt+X")
        self.retry = Button("Retry", "primary", keys="Alt+R")
        self.let_retry = RetryButton(link)
        self.steering = Steering(link, self._run, self.dismiss, self.retry, self.let_retry)
        self.composer = self.steering.composer
        self.footer.addWidget(self._capped)
        self.footer.addWidget(self.steering)
        self.dismiss.clicked.connect(self._on_dismissed)
        self.retry.clicked.connect(self._on_retried)
        self.let_retry.done.connect(self._finish)
        self.let_retry.failed.connect(self.steering.banner.say)
        self.composer.sent.connect(self._on_sent)

        self._guard = InputGuard(self)
        self._guard.changed.connect(self._update_buttons)
        self._guard.raise_()
        self._watcher = RunWatcher(link, self._run, self)
        self._watcher.changed.connect(self._refresh)
        self._clock = QTimer(self, interval=1_000)
        self._clock.timeout.connect(self._show_time)
        self._refresh()

    @property
    def notice(self) -> Notice | None:
        """The listed one, or else the reply that its last turn ended with."""
        if isinstance(self._listed.item, Notice):
            return self._listed.item
        detail = self._watcher.detail
        latest = detail.notice if detail and self._listed.state in _AT_REST else None
        is_current = latest and latest.kind is not Kind.STUCK and not self._is_outdated(latest)
        return latest if is_current else None

    def update_listed(self, listed: Listed) -> None:
        if listed != self._listed:
            if listed.state is not self._listed.state:
                self._guard.raise_()
            self._listed = listed
            self._refresh()

    def mark_read(self) -> None:
        """The person chose to look at it."""
        self._is_looked_at = True
        if (notice := self.notice) and notice.read_at is None:
            self._link.background.run(self._link.approver.mark_read(notice.id), self._link.absorb)

    def showEvent(self, event: QShowEvent) -> None:
        self._clock.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()
        self._is_looked_at = False

    def _is_outdated(self, notice: Notice) -> bool:
        steps = self._watcher.detail.steps if self._watcher.detail else ()
        return any(step.at > notice.created_at and not step.subagent for step in steps)

    def _refresh(self) -> None:
        listed, notice, detail = self._listed, self.notice, self._watcher.detail
        self.set_source(listed.project, listed.branch, listed.agent, folder=listed.folder)
        self._show_time()
        self._show_call()
        # A notice that is opened from Activity may be about an earlier turn than the run's.
        is_past = listed.item is not None and not listed.item.is_open
        if is_past and detail and not (detail.notice and notice and detail.notice.id == notice.id):
            detail = None
        task = notice.task if notice else None
        if self._is_new(self._said, (task, detail and (detail.dialogue, detail.run.task))):
            said = you_said(detail, task)
            self._said.fill(*([labelled(*said)] if said else []))
        if self._is_new(self._reply, notice and (notice.id, listed.state, self._held)):
            self._reply.fill(
                *(
                    notice_parts(notice, self.headline.toPlainText())
                    if notice and listed.state is not State.AT_PROMPT
                    else ()
                )
            )
            if self._is_looked_at and self.isActiveWindow():
                self.mark_read()
        if self._is_new(self._work, (detail, notice and notice.id)):
            self._work.fill(*(work_parts(detail, notice) if detail else ()))
        self._capped.say(_CAPPED if detail and detail.is_capped else None)
        is_listed_notice = isinstance(listed.item, Notice) and listed.item.opened_at is None
        self.dismiss.setVisible(is_listed_notice or listed.state in _BLOCKED_AT_A_CALL)
        self.retry.setVisible(listed.state is State.FAILED and listed.run is not None)

    def _show_call(self) -> None:
        """Show the prompt that stands, or the held call that nobody answered."""
        state, run = self._listed.state, self._listed.run
        wanted = run.expired_hold if run and state is State.EXPIRED_HOLD else None
        held = self._held = self._held if self._held and self._held.id == wanted else None
        if wanted and not held:
            self._link.background.run(
                self._link.approver.request(wanted), self._on_held, owner=self
            )
        self.set_headline(headline_of(held) if held else _headline(self._listed, self.notice))
        self.let_retry.offer(held)
        prompt = run.doing if run and state is State.AT_PROMPT else None
        if not self._is_new(self._call, held or prompt):
            return
        if held:
            self._call.fill(
                marked_line(Mark.CLOCK, _UNANSWERED, "warning"), *request_body(held, self._link)
            )
        elif prompt:
            self._call.fill(CommandBox(prompt, "Its prompt"), Paragraph(_AT_PROMPT, "muted"))
        else:
            self._call.fill()

    def _on_held(self, request: Request) -> None:
        self._held = request
        self._refresh()

    def _is_new(self, slot: Slot, content: object) -> bool:
        """What has not changed is left alone, so that a selection in its text stays."""
        is_new, self._shown[slot] = self._shown.get(slot) != content, content
        return is_new

    def _show_time(self) -> None:
        state, since = self._listed.state, self._listed.since
        if state.section is Section.NEEDS_YOU:
            self.status.say(f"waiting {age(since)}")
        else:
            self.status.say(f"for {age(since)}" if state is State.WORKING else clock_time(since))

    def _update_buttons(self) -> None:
        for button in (self.dismiss, self.retry):
            button.setEnabled(not self._guard.is_up)

    def _on_sent(self, message: Message) -> None:
        self.composer.banner.say(f"Sent. {message.shown_status}.", "good")
        self._link.background.run(self._close_notice(self._listed.item), self._absorb)

    def _on_retried(self) -> None:
        self._finish("Told to try again", self._link.runs.client.tell(self._run, _RETRY))

    def _on_dismissed(self) -> None:
        is_blocked = self._listed.state in _BLOCKED_AT_A_CALL
        self._finish(
            "Dismissed", self._link.runs.client.dismiss_prompt(self._run) if is_blocked else None
        )

    def _finish(self, outcome: str, first: Coroutine[Any, Any, object] | None = None) -> None:
        async def work() -> Notice | None:
            if first:
                await first
            return await self._close_notice(notice)

        def on_done(closed: Notice | None) -> None:
            self._absorb(closed)
            self.answered.emit(outcome)

        notice = self._listed.item
        self._guard.raise_()
        self._link.background.run(work(), on_done, self._on_failed, owner=self)

    async def _close_notice(self, notice: Item | None) -> Notice | None:
        return await self._link.approver.open_notice(notice.id) if notice else None

    def _absorb(self, notice: Notice | None) -> None:
        if notice:
            self._link.absorb(notice)

    def _on_failed(self, error: SaysoError) -> None:
        self.steering.banner.say(str(error))


def _headline(listed: Listed, notice: Notice | None) -> str:
    match listed.state:
        case State.AT_PROMPT:
            return "Waiting for you in its terminal"
        case State.WORKING if listed.run:
            return listed.run.shown_state
        case State.SCHEDULED | State.EXPIRED_HOLD:
            return listed.headline
    return headline_of(notice) if notice else listed.headline
