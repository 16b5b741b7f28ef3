"""What a hook's event proves by arriving: its agent is connected, and past any earlier prompt."""

import secrets
from dataclasses import dataclass

from sayso.agents.events import Happening, Idling, PromptShown, RunStarted, TurnEnded, TurnStarted
from sayso.core.agents import Heard
from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.events import EventKind
from sayso.core.kinds import Kind
from sayso.core.notices import Report
from sayso.core.text import clip_middle
from sayso.hub.asking.notices import Findings, post
from sayso.hub.background import BackgroundWork
from sayso.hub.ledger import SAYSO, Ledger
from sayso.hub.runs.context import HookContext
from sayso.store import agents, notices

_MAX_PROMPT_CHARS = 5_000


@dataclass(frozen=True)
class Hearing:
    ledger: Ledger
    background: BackgroundWork

    def notice(self, context: HookContext, what: Happening) -> None:
        """Called for every event, so the database is spared those in the thick of a turn."""
        turn = context.turn
        if isinstance(what, Idling):
            return
        is_landmark = not turn.was_heard or isinstance(what, RunStarted | TurnStarted | TurnEnded)
        if is_landmark:
            self.background.queue(self._note, context)
        if is_landmark or turn.is_at_prompt:
            self.background.queue(self._close_prompts, context)
        turn.was_heard, turn.is_at_prompt = True, False
        if isinstance(what, PromptShown):
            self.at_prompt(context, what.text)

    def at_prompt(self, context: HookContext, text: str) -> None:
        """Alert the person to what only the terminal can answer, until the next event."""
        context.turn.is_at_prompt = True
        self.background.queue(self._post_prompt, context, text)

    def heard(self, caller: Caller) -> list[Heard]:
        with self.ledger.read() as db:
            return agents.heard(db, caller)

    def _note(self, context: HookContext) -> None:
        person, machine = context.caller.person, context.origin.machine
        with self.ledger.change() as change:
            agents.note(change.db, person, context.agent.name, machine, change.now)

    def _post_prompt(self, context: HookContext, text: str) -> None:
        where = f" on {context.origin.machine}" if context.origin.machine else ""
        asked = mask_text(clip_middle(text, _MAX_PROMPT_CHARS))
        report = Report(
            bot=context.bot,
            kind=Kind.NEEDS_ATTENTION,
            body=f"Waits for you in its terminal{where}: {asked}",
            run=context.run,
            task=context.turn.task and mask_text(context.turn.task),
            key=agents.PROMPT_KEY + secrets.token_hex(8),
        )
        with self.ledger.change() as change:
            post(change, context.caller.person, report, Findings())

    def _close_prompts(self, context: HookContext) -> None:
        person = context.caller.person
        with self.ledger.change() as change:
            for notice_id in agents.open_prompts(change.db, person, context.run):
                notices.mark_opened(change.db, notice_id, change.now)
                change.record(EventKind.NOTICE_OPENED, notice_id, person, SAYSO)
