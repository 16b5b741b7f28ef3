"""Letting a bot retry a held call that nobody answered in time."""

from asyncio import to_thread
from contextlib import suppress
from dataclasses import dataclass

from sayso.core.bots.messages import Outgoing
from sayso.core.callers import Caller
from sayso.core.errors import Conflict, NotFound
from sayso.core.permits import retries
from sayso.core.permits.rules import Rule
from sayso.hub.asking.requests import Requests
from sayso.hub.asking.rules import Rules
from sayso.hub.messages.sending import Sender
from sayso.hub.runs.records import RunRecords, RunRef


@dataclass(frozen=True)
class Retries:
    requests: Requests
    rules: Rules
    records: RunRecords
    sender: Sender

    async def allow(self, caller: Caller, request_id: str) -> Rule:
        """Make the one-use rule, and tell the bot. Raises Conflict if there is nothing to retry."""
        request = await to_thread(self.requests.get, caller, request_id)
        rule = await to_thread(self.rules.allow_retry, caller, request)
        ref = RunRef(request.person, request.run or request.bot, request.bot)
        if (await self.records.current(ref)).expired_hold == request.id:
            self.records.update(ref, lambda record: record.replace(expired_hold=None))
        message = Outgoing(to=ref.run, text=retries.MESSAGE, key=f"retry {rule.id}")
        with suppress(NotFound, Conflict):  # Out of reach, it may still try again by itself.
            await self.sender.send(caller, message, is_hint=True)
        return rule
