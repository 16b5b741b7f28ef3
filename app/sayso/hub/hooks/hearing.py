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
from sayso.hub.chores import Chores
from sayso.hub.hooks.scene import Scene
from sayso.hub.ledger import SAYSO, Ledger
from sayso.store import agents, notices

_LONGEST_PROMPT = 5_000


@dataclass(frozen=True)
class Hearing:
    ledger: Ledger
    chores: Chores

    def notice(self, scene: Scene, what: Happening) -> None:
        """Called for every event, so the database is spared those in the thick of a turn."""
        turn = scene.turn
        if isinstance(what, Idling):
            return
        is_landmark = not turn.was_heard or isinstance(what, RunStarted | TurnStarted | TurnEnded)
        if is_landmark:
            self.chores.queue(self._note, scene)
        if is_landmark or turn.is_at_prompt:
            self.chores.queue(self._close_prompts, scene)
        turn.was_heard, turn.is_at_prompt = True, False
        if isinstance(what, PromptShown):
            self.at_prompt(scene, what.text)

    def at_prompt(self, scene: Scene, text: str) -> None:
        """Alert the person to what only the terminal can answer, until the next event."""
        scene.turn.is_at_prompt = True
        self.chores.queue(self._post_prompt, scene, text)

    def heard(self, caller: Caller) -> list[Heard]:
        with self.ledger.read() as db:
            return agents.heard(db, caller)

    def _note(self, scene: Scene) -> None:
        person, machine = scene.caller.person, scene.origin.machine
        with self.ledger.change() as change:
            agents.note(change.db, person, scene.agent.name, machine, change.now)

    def _post_prompt(self, scene: Scene, text: str) -> None:
        where = f" on {scene.origin.machine}" if scene.origin.machine else ""
        asked = mask_text(clip_middle(text, _LONGEST_PROMPT))
        report = Report(
            bot=scene.bot,
            kind=Kind.NEEDS_ATTENTION,
            body=f"Waits for you in its terminal{where}: {asked}",
            run=scene.run,
            task=scene.turn.task and mask_text(scene.turn.task),
            key=agents.PROMPT_KEY + secrets.token_hex(8),
        )
        with self.ledger.change() as change:
            post(change, scene.caller.person, report, Findings())

    def _close_prompts(self, scene: Scene) -> None:
        person = scene.caller.person
        with self.ledger.change() as change:
            for notice_id in agents.open_prompts(change.db, person, scene.run):
                notices.mark_opened(change.db, notice_id, change.now)
                change.record(EventKind.NOTICE_OPENED, notice_id, person, SAYSO)
