"""Opening and ending requests. The first ending wins, and an overdue one counts as expired."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial

from sayso.core.actions import ToolCall
from sayso.core.callers import Caller, Role
from sayso.core.errors import (
    Conflict,
    InvalidInput,
    NotFound,
    RateLimited,
    SaysoError,
    Unauthorized,
)
from sayso.core.events import EventKind
from sayso.core.permits.rules import Rule
from sayso.core.questions import UNCERTAIN, Answers, check_answers, score_positions
from sayso.core.requests import MAX_OPEN_PER_BOT, Answer, Ask, Decision, Request, Status
from sayso.core.text import clip
from sayso.hub.access.teams import with_team
from sayso.hub.asking.action_states import follow_request
from sayso.hub.asking.evidence import attach_files
from sayso.hub.asking.rules import remember, use_retry
from sayso.hub.asking.waits import Waits
from sayso.hub.leases import LEASE
from sayso.hub.ledger import SAYSO, Change, Ledger
from sayso.store import leases, requests, runs, tokens
from sayso.store.requests import Owned

SECRET_GIVEN = "(secret)"
_RAN_ANYWAY = "The terminal answered first, and the call ran."
_RETRIED = "Allowed beforehand, as a retry."
_SETTLED_THERE = "Answered in the terminal."
_STOPPED = "I have stopped this run."


class Requests:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._waits = Waits(ledger)

    def open(
        self,
        caller: Caller,
        ask: Ask,
        *,
        uploads: Mapping[str, bytes] = {},
        hooked: ToolCall | None = None,
    ) -> tuple[Request, bool]:
        """The request and whether it is new. `hooked` is the call for which a hook waits on it."""
        run = caller.own_run(ask.run)
        if ask.public_key:
            _seal("", ask.public_key)  # A key that is no key is refused now, not at the answer.
        with self._ledger.change() as change:
            db = change.db
            if caller.run and tokens.find(db, caller.token_hash) is None:
                raise Unauthorized("this token's run has ended")  # Since the token was checked.
            ask = with_team(db, caller.person, run, ask)
            if ask.key and (
                first := requests.find_by_key(db, caller.person, ask.bot, run, ask.key)
            ):
                if first.request.digest != ask.digest:
                    raise Conflict(f"request {first.request.id} has this key, with other content")
                return _settled(change, first), False
            request = add(change, caller.person, ask.model_copy(update={"run": run}), hooked)
            attach_files(change, request, uploads)
            if rule := use_retry(change, request):
                return _allow_by(change, request, rule), True
            if hooked:
                leases.grant(db, "request", request.id, change.now + LEASE)
            self._waits.note_opened(change, caller, request)
        return request, True

    def get(self, caller: Caller, request_id: str) -> Request:
        owned = self._ledger.read_once(lambda db: requests.find(db, caller, _as_id(request_id)))
        request = _found(owned, request_id).request
        if _is_overdue(request, self._ledger.now()):
            self.expire_due()
            return self.get(caller, request_id)
        return request

    def by_key(self, caller: Caller, bot: str, run: str | None, key: str) -> Request | None:
        with self._ledger.read() as db:
            found = requests.find_by_key(db, caller.person, bot, run, key)
        return self.get(caller, found.request.id) if found else None

    async def wait(self, caller: Caller, request_id: str, seconds: float | None) -> Request:
        """Returns once it has ended, `seconds` have passed, or the hub is stopping."""
        read = partial(self.get, caller, request_id)
        return await self._waits.wait(caller, _as_id(request_id), seconds, read)

    def answer(self, caller: Caller, request_id: str, answer: Answer) -> Request:
        caller.require(Role.APPROVER)
        with self._ledger.change() as change:
            owned = _found(requests.find(change.db, caller, _as_id(request_id)), request_id)
            request = _settled(change, owned)
            if answer.digest != request.digest:
                raise Conflict(f"that digest is not of what request {request.id} shows")
            if request.is_open:
                answered = _record_answer(change, owned, caller, answer)
                self._waits.note_answered(change, answered)
                return answered
        if _repeats(request, caller, answer):
            return request
        raise Conflict(f"too late: request {request.id} {_how_it_ended(request)}")

    def withdraw(self, caller: Caller, request_id: str, remark: str) -> Request:
        """Withdraw it if it is open; in any case, return it as it now stands."""
        with self._ledger.change() as change:
            owned = _found(requests.find(change.db, caller, _as_id(request_id)), request_id)
            return withdraw(change, owned, remark)

    def expire_due(self) -> datetime | None:
        """Returns when the next request falls due."""
        due = self._ledger.read_once(requests.next_expiry)
        if due is None or due > self._ledger.now():
            return due
        with self._ledger.change() as change:
            for owned in requests.overdue(change.db, change.now):
                _settled(change, owned)
            return requests.next_expiry(change.db)


def add(change: Change, person: str, ask: Ask, hooked: ToolCall | None = None) -> Request:
    db, digest = change.db, ask.digest
    if (request_id := requests.free_id(db, person, ask.bot, MAX_OPEN_PER_BOT)) is None:
        raise RateLimited(f"a bot can have at most {MAX_OPEN_PER_BOT:,} open requests")
    held = {"held_by": "riskCheck"} if ask.risk and ask.risk.held else {}
    seq = change.record(
        EventKind.REQUEST_OPENED, request_id, person, ask.bot, digest=digest, **held
    )
    request = Request.model_validate(
        dict(ask)
        | {"id": request_id, "seq": seq, "kind": ask.kind, "digest": digest}
        | {"person": person, "status": Status.OPEN, "created_at": change.now}
        | {"expires_at": change.now + timedelta(seconds=ask.timeout)}
    )
    requests.add(db, request, person, hooked)
    runs.note_bot(db, person, ask.bot, change.now)
    return request


def could_not_ask(error: SaysoError) -> str:
    """What a bot is told of a held call whose request was refused."""
    return f"This call needs the person's approval, and Sayso could not ask for it: {error}."


def withdraw(change: Change, owned: Owned, remark: str) -> Request:
    request = _settled(change, owned)
    if not request.is_open:
        return request
    return _end(change, owned, Status.WITHDRAWN, request.bot, remark=remark)


def call_ended(change: Change, person: str, run: str, call: ToolCall, *, ran: bool) -> None:
    """The agent got past this call, so any request about it was overtaken in the terminal."""
    if (owned := requests.for_call(change.db, person, run, call)) is None:
        return
    request = withdraw(change, owned, _SETTLED_THERE)
    if ran and request.decision and not request.approved and not request.remark:
        requests.update(change.db, request.model_copy(update={"remark": _RAN_ANYWAY}))
        change.record(EventKind.REQUEST_AMENDED, request.id, person, SAYSO, why=_RAN_ANYWAY)


def turn_ended(change: Change, person: str, run: str, subagent: str | None, at: datetime) -> None:
    """Withdraw what the hooks of a turn that ended `at` still waited for."""
    for owned in requests.hooked_in_turn(change.db, person, run, subagent):
        if owned.request.created_at <= at:
            withdraw(change, owned, _SETTLED_THERE)


def run_stopped(change: Change, caller: Caller, person: str, run: str) -> None:
    """Say no to the calls that its hooks wait with, or a later yes would run them."""
    for owned in requests.hooked_in_run(change.db, person, run):
        if _settled(change, owned).is_open:
            no = owned.request.plain_answer(False, "api", _STOPPED)
            _record_answer(change, owned, caller, no)


def _settled(change: Change, owned: Owned) -> Request:
    if not _is_overdue(owned.request, change.now):
        return owned.request
    answers = {question.id: [UNCERTAIN] for question in owned.request.questions}
    ended_at = owned.request.expires_at
    return _end(change, owned, Status.EXPIRED, SAYSO, answers=answers, ended_at=ended_at)


def _record_answer(change: Change, owned: Owned, caller: Caller, answer: Answer) -> Request:
    request = owned.request
    if not answer.declined:
        check_answers(request.questions, answer.answers)
    elif answer.answers:
        raise InvalidInput("a request that is declined takes no answers")
    secret_ids = [] if answer.declined else request.secret_ids
    decision = Decision(
        by=caller.shown_name,
        at=change.now,
        via=answer.via,
        note=answer.note,
        declined=answer.declined,
        remembered=answer.remember,
        positions=score_positions(request.questions, answer.answers),
        sealed={name: _seal(answer.answers[name][0], request.public_key) for name in secret_ids},
    )
    answers = answer.answers | {name: [SECRET_GIVEN] for name in secret_ids}
    request = _end(change, owned, Status.ANSWERED, decision.by, answers=answers, decision=decision)
    remember(change, caller, owned.person, request)
    return request


def _allow_by(change: Change, request: Request, rule: Rule) -> Request:
    decision = Decision(by=rule.made_by, at=change.now, via="api")
    answers = {question.id: ["yes"] for question in request.questions}
    ending = {"answers": answers, "decision": decision, "remark": _RETRIED}
    return _end(change, Owned(request, request.person), Status.ANSWERED, decision.by, **ending)


def _end(change: Change, owned: Owned, status: Status, actor: str, **fields: object) -> Request:
    request = owned.request.model_copy(update={"status": status, "ended_at": change.now, **fields})
    requests.update(change.db, request)
    detail = {"status": status, "digest": request.digest, "answers": request.answers}
    via = {"via": request.decision.via} if request.decision else {}
    change.record(EventKind.REQUEST_ENDED, request.id, owned.person, actor, **detail, **via)
    if request.permission:
        follow_request(change, request)
    return request


def _seal(secret: str, public_key: str | None) -> str:
    from sayso.core.sealing import seal  # Late: most hubs never see a secret.

    return seal(secret, public_key or "")


def _repeats(request: Request, caller: Caller, answer: Answer) -> bool:
    """A secret is never a repeat: nothing is kept to compare it with."""
    decision = request.decision
    if decision is None or decision.sealed or decision.remembered != answer.remember:
        return False
    first = (decision.by, decision.note, decision.declined, _unordered(request.answers))
    return first == (caller.shown_name, answer.note, answer.declined, _unordered(answer.answers))


def _unordered(answers: Answers) -> Answers:
    return {name: sorted(values) for name, values in answers.items()}


def _how_it_ended(request: Request) -> str:
    if request.decision:
        return f"was already answered by {request.decision.by} ({request.outcome.lower()})"
    if request.status is Status.EXPIRED:
        return "has expired"
    return f"was withdrawn. {request.remark}"


def _is_overdue(request: Request, now: datetime) -> bool:
    return request.is_open and request.expires_at <= now


def _as_id(typed: str) -> str:
    return typed.lower()


def _found(owned: Owned | None, request_id: str) -> Owned:
    if owned is None:
        raise NotFound(f"there is no request {clip(request_id, 40)!r}")
    return owned
