"""The hub's parts, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sayso.core.callers import Caller, Role
from sayso.hub.access.tokens import Tokens
from sayso.hub.activity import ActivityLog
from sayso.hub.asking.evidence import EvidenceFiles
from sayso.hub.asking.feed import Feed
from sayso.hub.asking.notices import Notices
from sayso.hub.asking.requests import Requests
from sayso.hub.asking.rules import Rules
from sayso.hub.background import BackgroundWork
from sayso.hub.bots.lifecycle import Runs
from sayso.hub.bots.roster import Roster
from sayso.hub.bots.turns import BotTurns
from sayso.hub.channels import Channels
from sayso.hub.copies import Copies
from sayso.hub.group_commit import GroupCommit
from sayso.hub.hooks.calls import CallHooks
from sayso.hub.hooks.handler import Hooks
from sayso.hub.hooks.held_calls import HeldCalls
from sayso.hub.hooks.recorder import Recorder
from sayso.hub.hooks.turns import TurnHooks
from sayso.hub.leases import Leases
from sayso.hub.ledger import Clock, Ledger, system_clock
from sayso.hub.messages.mailbox import Mailbox
from sayso.hub.messages.rooms import Rooms
from sayso.hub.messages.sending import Sender
from sayso.hub.model.checks import Checks, protected_paths
from sayso.hub.model.endings import Endings
from sayso.hub.model.relay import Relay
from sayso.hub.model.service import Model
from sayso.hub.permits.actions import Actions
from sayso.hub.permits.cache import RuleCache
from sayso.hub.permits.calls import Calls
from sayso.hub.permits.gate import Gate
from sayso.hub.permits.policy import Policy
from sayso.hub.permits.retries import Retries
from sayso.hub.permits.unchecked import UncheckedCalls
from sayso.hub.recall.turn_plan import TurnPlanner
from sayso.hub.retention import Retention
from sayso.hub.runs.records import RunRecords
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.runs.turn_state import TurnStates
from sayso.hub.timer import TimedTask, run_timer
from sayso.hub.wakes import Wakes
from sayso.store.database import Database
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile


class Hub:
    """Its use cases block, one transaction each, unless they are coroutines."""

    def __init__(self, paths: Paths, database: Database, clock: Clock = system_clock) -> None:
        self.settings = SettingsFile(paths.settings)
        self.ledger = ledger = Ledger(database, clock)
        self.background = background = BackgroundWork()
        self.records = records = RunRecords(ledger, background)
        self.group_commit = GroupCommit(ledger)
        self.tokens = Tokens(self.ledger)
        self.requests = Requests(self.ledger)
        self.evidence = EvidenceFiles(self.ledger)
        self.notices = Notices(self.ledger)
        self.runs = Runs(self.ledger)
        self.feed = Feed(self.ledger, self.requests)
        self.leases = Leases(self.ledger, {"request": self._on_hook_lost, "run": self.runs.lost})
        self.retention = Retention(self.ledger, self.settings)
        self.copies = Copies(self.ledger, self.settings, paths)
        self.activity = ActivityLog(ledger, background, records, self.requests, self.copies)
        self.model = Model(ledger, background, records, paths, self.settings)
        self.relay = Relay(self.model)
        self.turns = TurnStates()
        self.checks = Checks(
            self.model.decider, self.notices, self.settings, protected_paths(paths, database.file)
        )
        decider = self.model.decider
        self.endings = Endings(decider, self.settings, ledger.bus)
        self.rules = Rules(self.ledger)
        self.rule_cache = RuleCache(self.ledger)
        self.unchecked = UncheckedCalls(self.ledger, paths)
        policy = Policy(self.copies, self.settings, self.checks.tampering)
        self.gate = Gate(self.rule_cache, self.checks, policy, records, self.unchecked)
        self.actions = Actions(self.ledger, self.requests, self.gate, self.activity)
        self.calls = Calls(self.gate, self.requests, self.activity)
        self.resumer = ConversationResumer(ledger, background, records)
        mailbox = Mailbox(ledger, records)
        self.sender = Sender(ledger, background, records, mailbox, decider, self.resumer)
        self.retries = Retries(self.requests, self.rules, records, self.sender)
        self.rooms = Rooms(ledger, decider, self.sender)
        self.roster = Roster(ledger, records, self.sender)
        self.bot_turns = BotTurns(
            ledger, background, records, self.turns, self.roster, self.checks, mailbox
        )
        self.planner = TurnPlanner(self.ledger, decider, self.settings)
        self.wakes = Wakes(self.ledger, self.settings, self.resumer)
        self.channels = Channels(self.ledger, self.requests, self.settings, paths)
        recorder = Recorder(ledger, records, self.turns, self.roster)
        held_calls = HeldCalls(
            ledger, self.requests, self.leases, self.settings, records, self.gate
        )
        self.hooks = Hooks(
            recorder,
            CallHooks(
                background, records, self.gate, held_calls, self.checks, mailbox, self.activity
            ),
            TurnHooks(
                ledger=ledger,
                background=background,
                recorder=recorder,
                endings=self.endings,
                planner=self.planner,
                mailbox=mailbox,
                sender=self.sender,
                resumer=self.resumer,
                copies=self.copies,
            ),
        )

    async def finish_background_work(self) -> None:
        await self.background.drain()
        self.background.queue(self.records.store)
        await self.background.drain()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        timed_tasks: list[TimedTask] = [
            self.rule_cache.reload_if_stale,
            self.requests.expire_due,
            self.leases.tend,
            self.retention.prune,
            self.copies.prune,
            self.roster.tend,
            self.actions.tend,
        ]
        timer = asyncio.create_task(run_timer(self.ledger, timed_tasks))
        works = (self.model.warm_up(), self.wakes.run(), self.channels.run())
        services = [asyncio.create_task(work) for work in works]
        try:
            yield
        finally:
            for task in services:
                task.cancel()
            self.ledger.bus.close()
            await asyncio.wait([timer, *services])
            await self.finish_background_work()
            await self.model.decider.close()
            self.background.close()
            self.ledger.close()

    def _on_hook_lost(self, person: str, request_id: str) -> None:
        self.requests.withdraw(Caller(person, Role.AGENT), request_id, "The agent stopped waiting.")
