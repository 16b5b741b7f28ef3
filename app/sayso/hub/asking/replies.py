"""Carrying out a reply in text, whichever way it came in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso.core.callers import Caller, Role
from sayso.core.credentials import mask_text
from sayso.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from sayso.core.kinds import Kind
from sayso.core.permits.rules import Remember
from sayso.core.replies import (
    HOW_TO_REPLY,
    READING_TIME,
    Acknowledgement,
    Instruction,
    Remark,
    Shown,
    parse_reply,
)
from sayso.core.requests import Request, Via
from sayso.core.text import one_line, plural
from sayso.hub.asking.requests import Requests
from sayso.hub.ledger import Ledger
from sayso.store import requests, shown_requests

_CLOCK_SKEW = timedelta(minutes=1)
_MAX_MASKED_CHARS = 10_000  # Of a gist, of which only the first few are shown.


@dataclass(frozen=True)
class Writer:
    """Who wrote a reply, when, and what they had been shown by then."""

    caller: Caller
    via: Via
    wrote_at: datetime
    saw_whole: Collection[str]
    saw_part: Collection[str] = ()


class Replies:
    def __init__(self, ledger: Ledger, request_service: Requests) -> None:
        self._ledger = ledger
        self._requests = request_service

    def mark_shown(self, caller: Caller, shown: Shown) -> None:
        with self._ledger.change() as change:
            counts_from = change.now + READING_TIME * shown.unprompted
            shown_requests.add(change.db, caller, shown.requests, counts_from)

    def take(self, caller: Caller, text: str) -> Acknowledgement:
        """A reply through the API, for which `all` is what the person's front ends showed."""
        now = self._ledger.now()
        with self._ledger.read() as db:
            seen = shown_requests.seen(db, caller.person, now)
        return self.carry_out(Writer(caller, "reply", now, seen), text)

    def carry_out(self, writer: Writer, text: str) -> Acknowledgement:
        """Each decision is a transaction of its own, so one that fails stops no other."""
        writer.caller.require(Role.APPROVER)
        try:
            instructions = parse_reply(text)
        except InvalidInput as error:
            why = Remark(text=f"Nothing was decided: {error}. {HOW_TO_REPLY}")
            return Acknowledgement(understood=False, remarks=(why,))
        said: dict[str | None, list[Instruction]] = {}
        for instruction in instructions:
            said.setdefault(instruction.request, []).append(instruction)
        remarks = []
        for request_id in sorted(said, key=lambda each: each is None):  # `all` takes the rest.
            instruction = max(said[request_id], key=lambda each: each.always)
            if any(each.yes != instruction.yes for each in said[request_id]):
                remarks.append(_undecided(request_id, "the message says both yes and no"))
            elif request_id:
                remarks.append(self._decide_named(writer, request_id, instruction))
            else:
                remarks += self._decide_all(writer, instruction, but=said)
        return Acknowledgement(remarks=tuple(remarks))

    def _decide_named(self, writer: Writer, request_id: str, instruction: Instruction) -> Remark:
        try:
            request = self._requests.get(writer.caller, request_id)
        except NotFound:
            return _undecided(request_id, "there is no such request")
        if not request.is_open:
            return Remark(request=request.id, text=f"Not changed: already {_state_of(request)}.")
        if writer.wrote_at < request.created_at - _CLOCK_SKEW:
            return _undecided(request.id, "the message is older than the request")
        return self._decide(writer, request, instruction)

    def _decide_all(
        self, writer: Writer, instruction: Instruction, but: Collection[str | None]
    ) -> Iterator[Remark]:
        self._requests.expire_due()
        with self._ledger.read() as db:
            waiting = [each for each in requests.waiting(db, writer.caller) if each.id not in but]
            is_mistyped = any(each and not requests.find(db, writer.caller, each) for each in but)
        if is_mistyped:  # In `yes all, no k3f8`, the request that was meant must not be allowed.
            yield _undecided(None, "`all` was skipped, since an id beside it is unknown")
            return
        shown = [
            each for each in waiting if each.id in writer.saw_whole or each.id in writer.saw_part
        ]
        for request in shown:
            if instruction.yes and (why := _not_in_bulk(request, writer)):
                yield Remark(request=request.id, text=f"Left out: {why}. {_about(request)}")
            else:
                yield self._decide(writer, request, instruction)
        if unseen := len(waiting) - len(shown):
            cure = " `sayso list` shows what waits." * (writer.via == "reply")
            count = plural(unseen, "request")
            yield Remark(text=f"Left out: {count} that you had not been shown yet.{cure}")
        elif not shown:
            yield Remark(text="Nothing waits for `all` to cover.")

    def _decide(self, writer: Writer, request: Request, instruction: Instruction) -> Remark:
        if instruction.yes and request.kind not in (Kind.APPROVAL, Kind.HELP):
            return _undecided(request.id, "it needs more than a yes, so answer it in Sayso")
        try:
            outcome = self._answer(writer, request, instruction)
        except (Conflict, InvalidInput) as error:
            return _undecided(request.id, str(error))
        return Remark(request=request.id, decided=True, text=f"{outcome}. {_about(request)}")

    def _answer(self, writer: Writer, request: Request, instruction: Instruction) -> str:
        answer, caveat = request.plain_answer(instruction.yes, writer.via), ""
        if instruction.always:
            lasting = answer.model_copy(update={"remember": Remember()})
            try:
                ended = self._requests.answer(writer.caller, request.id, lasting)
                return f"{ended.outcome}, and remembered"
            except (InvalidInput, Forbidden) as error:  # Whoever says "always" means this time too.
                caveat = f" this once, and not remembered: {str(error).rstrip('.')}"
        return self._requests.answer(writer.caller, request.id, answer).outcome + caveat


def _not_in_bulk(request: Request, writer: Writer) -> str | None:
    if request.kind is not Kind.APPROVAL:
        return "it is not an approval, so it needs an answer of its own"
    if request.is_high:
        return f"it is high risk, so it needs its own `yes {request.id}`"
    if request.leaves_sandbox:
        return f"it leaves the agent's sandbox, so it needs its own `yes {request.id}`"
    if request.preview:
        return f"it runs a script or would lose work, so it needs its own `yes {request.id}`"
    if request.id not in writer.saw_whole:
        return "you were shown only a part of it"
    return None


def _undecided(request_id: str | None, why: str) -> Remark:
    return Remark(request=request_id, text=f"Not decided: {why}.")


def _state_of(request: Request) -> str:
    by = f" by {one_line(request.decision.by)}" if request.decision else ""
    return request.outcome.lower() + by


def _about(request: Request) -> str:
    """Masked, since an acknowledgement may go to a phone."""
    parts = dict.fromkeys((request.bot, request.title, request.gist[:_MAX_MASKED_CHARS]))
    return f"({': '.join(one_line(mask_text(part), 60) for part in parts)})"
