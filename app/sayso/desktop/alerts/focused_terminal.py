"""Holding back the alerts of an agent whose terminal the person is using."""

import asyncio
from collections.abc import Awaitable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.events import Item
from sayso.core.requests import Request
from sayso.desktop.link import HubLink
from sayso.system import terminals

FOLLOW_UP_MS = 20_000

_MAX_LOOK_SECONDS = 1


class FocusedTerminal(QObject):
    """Each item that it is given is `released` at once, later, or never if it was dealt with."""

    released = Signal(object)

    def __init__(self, link: HubLink, parent: QObject) -> None:
        super().__init__(parent)
        self.held: dict[str, Item] = {}
        self._link = link

    def consider(self, item: Item) -> None:
        run = self._link.runs.by_id.get(item.run or "")
        if run is None or not self._shows_in_terminal(item, run):
            self.released.emit(item)
            return
        self.held[item.id] = item
        looking = asyncio.to_thread(terminals.is_in_use, run.origin, run.project)
        self._link.background.run(_or_false(looking), partial(self._on_looked, item), owner=self)

    def forget(self, item_id: str) -> None:
        self.held.pop(item_id, None)

    def _shows_in_terminal(self, item: Item, run: LiveRun) -> bool:
        if not (run.agent and run.origin.pid and self._link.is_here(run.origin)):
            return False
        # The terminal has no prompt for a held call, nor for one whose prompt the agent hides.
        if isinstance(item, Request):
            return not (item.hides_prompt or (item.risk and item.risk.held))
        return True

    def _on_looked(self, item: Item, is_in_use: bool) -> None:
        if is_in_use:
            QTimer.singleShot(FOLLOW_UP_MS, self, partial(self._follow_up, item))
        elif self.held.pop(item.id, None):
            self.released.emit(item)

    def _follow_up(self, item: Item) -> None:
        if self.held.pop(item.id, None) and self._awaits_answer(item):
            self.released.emit(item)

    def _awaits_answer(self, item: Item) -> bool:
        if isinstance(item, Request) or item.is_open:
            return True
        run = self._link.runs.by_id.get(item.run or "")
        return bool(item.question and run and run.state is not RunState.WORKING)


async def _or_false(looking: Awaitable[bool]) -> bool:
    try:
        return await asyncio.wait_for(looking, _MAX_LOOK_SECONDS)
    except Exception:  # Whatever went wrong, the person must still be alerted.
        return False
