"""The whole life of tasks and wakes, as a state machine against a plain model."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from sayso.core.bots.runs import Exit, Launch
from sayso.core.callers import LOCAL_PERSON, Caller, Role
from sayso.core.errors import Conflict, Forbidden, InvalidInput
from sayso.core.wakes import Ack, BotRef, Claim, Handover, SetWake, TaskRef
from sayso.hub.asking.notices import Findings
from sayso.hub.bots.lifecycle import Runs, exit_report
from sayso.hub.ledger import Ledger
from sayso.hub.wakes import Wakes
from sayso.store.schema import metadata
from sayso.system.settings_file import SettingsFile
from tests.support.wakes import audited

BOT, PERSON = Caller(LOCAL_PERSON, Role.AGENT), Caller(LOCAL_PERSON, Role.APPROVER)
OPEN = ("scheduled", "claimed", "undelivered")
RESUMED = "resumed"  # The bot that has a resume command.

names = st.sampled_from("ab")
bots = st.sampled_from(["waiter", RESUMED])
picks = st.integers(1, 3)
rarely = st.sampled_from([False] * 4 + [True])


def seconds(count):
    return timedelta(seconds=count)


def recent(items, pick):
    return items[-min(pick, len(items))]


@contextmanager
def raising(error):
    if error is None:
        yield
    else:
        with pytest.raises(error):
            yield


@dataclass
class Task:
    bot: str
    is_finished: bool = False
    consumed: list = field(default_factory=list)
    most: int | None = None
    deadline: datetime | None = None


@dataclass
class Wake:
    id: str
    task: str
    sent: SetWake
    at: datetime
    deadline: datetime | None
    status: str = "scheduled"
    claim: str | None = None
    claims: int = 0
    by_command: bool = False
    leased_until: datetime | None = None


@dataclass
class Run:
    id: str
    task: str
    bot: str
    may_yield: bool = False


class LifeCycle(RuleBasedStateMachine):
    def __init__(self, database, settings_file, reached):
        super().__init__()
        with database.write() as db:
            for table in reversed(metadata.sorted_tables):
                db.execute(table.delete())
        self.database, self.settings_file, self.reached = database, settings_file, reached
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        self.tasks, self.wakes, self.working, self.claimed = {}, [], [], []
        self.told = Counter()
        self.restart()

    def open_on(self, name):
        return next((w for w in self.wakes if w.task == name and w.status in OPEN), None)

    def is_leased(self, wake):
        return wake.status == "claimed" and wake.leased_until > self.now

    def is_late(self, wake):
        return wake.deadline and self.now > max(wake.deadline, wake.at + seconds(60))

    def may_fire(self, wake):
        is_due = wake.status in OPEN and wake.at <= self.now and wake.claims < 5
        is_blocked = any(run.task == wake.task for run in self.working)
        return is_due and not (is_blocked or self.is_leased(wake) or self.is_late(wake))

    def end(self, wake, status):
        wake.status = status
        if status == "consumed":
            self.tasks[wake.task].consumed.append(wake.id)
        self.let_yield(wake.task, False)

    def supersede(self, name, status):
        if wake := self.open_on(name):
            was_delivered = wake.status == "claimed" and not wake.by_command
            self.end(wake, "consumed" if was_delivered else status)

    def let_yield(self, name, may):
        for run in self.working:
            run.may_yield = may if run.task == name else run.may_yield

    def fire(self, claimed, by_command):
        wake = self.open_on(claimed.task)
        assert (wake.id, wake.sent.notes, self.may_fire(wake)) == (claimed.id, claimed.notes, True)
        wake.status, wake.claim, wake.leased_until = "claimed", claimed.claim, claimed.leased_until
        wake.claims, wake.by_command = wake.claims + 1, by_command
        self.claimed.append((wake, claimed.claim, by_command))

    @rule()
    def restart(self):
        ledger = Ledger(self.database, lambda: self.now)
        self.hub, self.runs = Wakes(ledger, self.settings_file, resumer=None), Runs(ledger)

    @rule(
        name=names,
        bot=bots,
        wait=st.sampled_from([1, 1, 50, 300]),
        most=st.sampled_from([None, None, 1, 3]),
        within=st.sampled_from([None, None, None, 100, 5_000]),
        as_other=rarely,
    )
    def set_wake(self, name, bot, wait, most, within, as_other):
        task = self.tasks.get(name, Task(bot))
        bounds = {"max_attempts": most, "deadline": within and f"in {within}s"}
        serial, bot = str(len(self.wakes)), "other" if as_other and name in self.tasks else task.bot
        sent = SetWake(bot=bot, at=f"in {wait}s", notes=f"Notes {serial}", key=serial, **bounds)
        at, old = self.now + seconds(wait), self.open_on(name)
        most = min(filter(None, (most, task.most)), default=None)
        deadline = within and self.now + seconds(within)
        deadline = min(filter(None, (deadline, task.deadline)), default=None)
        used = len(task.consumed) + bool(old and old.status == "claimed" and not old.by_command)
        refusals = [
            (bot != task.bot, Forbidden),
            (task.is_finished or (most and used >= most), Conflict),
            (deadline and at > deadline, InvalidInput),
        ]
        with raising(next((error for applies, error in refusals if applies), None)):
            stored = self.hub.tasks.set_wake(BOT, name, sent)
            self.supersede(name, "replaced")
            self.tasks[name], task.most, task.deadline = task, most, deadline
            self.wakes.append(Wake(stored.id, name, sent, at, deadline))
            self.let_yield(name, True)
            assert stored.attempt == used + 1

    @precondition(lambda self: self.wakes)
    @rule(pick=picks)
    def retry(self, pick):
        wake = recent(self.wakes, pick)
        again = self.hub.tasks.set_wake(BOT, wake.task, wake.sent)
        assert (again.id, again.status) == (wake.id, wake.status)

    @precondition(lambda self: self.wakes)
    @rule(pick=picks, how=st.sampled_from(["clear", "clear", "cancel", "give", "finish"]))
    def call_off(self, pick, how):
        wake = recent(self.wakes, pick)
        name, task, current = wake.task, self.tasks[wake.task], self.open_on(wake.task)
        if how == "clear":
            self.hub.tasks.clear_wake(BOT, TaskRef(task=name, bot=task.bot))
            if current:
                self.end(current, "cleared")
        elif how == "cancel":
            with raising(None if wake is current else Conflict):
                self.hub.admin.cancel(PERSON, wake.id)
                self.end(wake, "cancelled")
        elif how == "give":
            with raising(Conflict if task.is_finished else None):
                heir = "waiter" if task.bot == RESUMED else RESUMED
                task.bot = self.hub.admin.give(PERSON, name, Handover(bot=heir)).bot
                if current:
                    self.end(current, "cancelled")
        else:
            self.hub.tasks.finish(BOT, TaskRef(task=name, bot=task.bot))
            self.supersede(name, "cleared")
            task.is_finished = True

    @precondition(lambda self: self.wakes)
    @rule(pick=picks)
    def run_now(self, pick):
        wake = recent(self.wakes, pick)
        with raising(None if wake.status in OPEN and not self.is_leased(wake) else Conflict):
            self.hub.admin.run_now(PERSON, wake.id)
            wake.status, wake.at, wake.claim, wake.claims = "scheduled", self.now, None, 0
            self.let_yield(wake.task, True)

    @precondition(lambda self: self.wakes)
    @rule(pick=picks, after=st.sampled_from([1, 1, 0, 11, 400]))
    def claim(self, pick, after):
        self.now += seconds(after)
        bot = recent(self.wakes, pick).sent.bot
        due = [wake.at for wake in self.wakes if wake.sent.bot == bot and self.may_fire(wake)]
        claimed = self.hub.claims.claim(BOT, Claim(bot=bot, lease=10))
        assert (claimed and claimed.at) == min(due, default=None)
        if claimed:
            self.fire(claimed, by_command=False)

    @precondition(lambda self: self.claimed)
    @rule(pick=picks)
    def consume(self, pick):
        wake, claim, by_command = recent(self.claimed, pick)
        stands = wake.claim == claim and wake.status in OPEN
        if by_command:
            with raising(None if stands else Conflict):
                self.start_run(wake.task, wake.sent.bot, claim)
                self.end(wake, "consumed")
            return
        is_repeat = wake.claim == claim and wake.status == "consumed"
        with raising(None if stands or is_repeat else Conflict):
            self.hub.claims.ack(BOT, wake.id, Ack(claim=claim))
            if stands:
                self.end(wake, "consumed")

    def start_run(self, name, bot, claim=None):
        launched = self.runs.launch(BOT, Launch(bot=bot, task_name=name, claim=claim))
        self.working.append(Run(launched.id, name, bot))

    @precondition(lambda self: self.wakes and not self.working)
    @rule(pick=picks)
    def launch(self, pick):
        task = self.tasks[name := recent(self.wakes, pick).task]
        with raising(Conflict if task.is_finished else None):
            self.start_run(name, task.bot)

    @precondition(lambda self: self.working)
    @rule(code=st.sampled_from([0, 0, 1]))
    def exit(self, code):
        run = self.working.pop()
        self.runs.end(BOT, exit_report(self.runs.get(BOT, run.id), Exit(code=code)), Findings())
        status = "failed" if code else "waiting" if run.may_yield else "completed"
        assert self.runs.get(BOT, run.id).status == status
        if status != "waiting":
            self.told["failed" if code else "done"] += 1

    @precondition(lambda self: self.working)
    @rule()
    def yield_run(self):
        run = self.working[-1]
        wake = self.open_on(run.task)
        error = None if wake and wake.status == "scheduled" else Conflict
        with raising(Forbidden if self.tasks[run.task].bot != run.bot else error):
            ended = self.runs.yield_to_wake(BOT, TaskRef(task=run.task, bot=run.bot, run=run.id))
            assert (ended.status, ended.waiting_until) == ("waiting", wake.at)
            self.working.pop()

    @precondition(lambda self: self.wakes)
    @rule(spans=st.lists(st.sampled_from([2, 31, 400, -100]), min_size=1, max_size=3))
    def let_time_pass(self, spans):
        for span in spans:
            self.now += seconds(span)
            for delivery in self.hub.dispatcher.dispatch().deliveries:
                assert delivery.wake.bot == RESUMED
                self.fire(delivery.wake, by_command=True)
            self.follow_the_hubs_own_endings()

    def follow_the_hubs_own_endings(self):
        stored = self.statuses()
        for wake in self.wakes:
            if (status := stored[wake.id]) != wake.status:
                assert (wake.status in OPEN, wake.at <= self.now) == (True, True)
                assert not self.is_leased(wake)
                assert status == ("expired" if self.is_late(wake) else "undelivered")
                if status == "undelivered":
                    assert wake.claims == 5 or (self.may_fire(wake) and wake.sent.bot != RESUMED)
                self.told["needs-attention"] += wake.status != "undelivered"
                self.end(wake, status)

    def statuses(self):
        listed = self.hub.admin.listed(PERSON, BotRef(), ended_too=True)
        return {wake.id: wake.status for wake in listed}

    @invariant()
    def the_store_agrees(self):
        assert self.statuses() == {wake.id: wake.status for wake in self.wakes}
        self.reached.update(wake.status for wake in self.wakes)

    def teardown(self):
        """Left alone, every wake ends or the person is told, and the records agree."""
        while self.working:
            self.exit(0)
        while any(wake.status in ("scheduled", "claimed") for wake in self.wakes):
            assert self.now.day == 1, "a wake is stuck"
            self.let_time_pass([400])
        for wake in self.wakes:
            trail = audited(self.database, wake.id)
            assert (trail[0], trail[-1]) == ("scheduled", wake.status)
            assert all(status in OPEN for status in trail[:-1])
        for name, task in self.tasks.items():
            context = self.hub.tasks.context(BOT, TaskRef(task=name, bot=task.bot))
            assert [wake.id for wake in context.consumed] == task.consumed
            assert context.attempts == len(task.consumed) <= (task.most or 1_000)
        with self.database.read() as db:
            assert Counter(db.scalars(sa.text("SELECT kind FROM notices"))) == self.told


def test_no_order_of_events_fires_a_wake_wrongly_or_loses_one(home, database):
    home.set(f"bots.{RESUMED}.resume_command", "true")
    settings_file, reached = SettingsFile(home.paths.settings), set()
    run_state_machine_as_test(
        lambda: LifeCycle(database, settings_file, reached),
        settings=settings(max_examples=25, stateful_step_count=40),
    )
    assert reached >= {"claimed", "consumed", "replaced", "cleared", "cancelled", "undelivered"}
