"""Runs, and the launchers that start them with a token good for that run alone."""

from sayso.core.callers import Caller, Role, hash_token, new_token
from sayso.core.errors import Forbidden, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import short_ids
from sayso.core.kinds import Kind
from sayso.core.notices import Report
from sayso.core.runs import Exit, Launch, Launched, Run, RunStatus
from sayso.hub import notices
from sayso.hub.leases import LEASE
from sayso.hub.ledger import Ledger
from sayso.hub.notices import Findings
from sayso.hub.requests import withdraw
from sayso.hub.scene import Scene
from sayso.store import requests, runs, tokens

_ID_LENGTH = 12
_LONGEST_OUTPUT = 50_000


class Runs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def launch(self, caller: Caller, launch: Launch) -> Launched:
        if caller.run:
            raise Forbidden("a run's token cannot start another run")
        run_id, token = next(short_ids(_ID_LENGTH)), new_token()
        holder = Caller(caller.person, Role.AGENT, hash_token(token), run_id, launch.bot)
        with self._ledger.change() as change:
            runs.save(
                change.db,
                caller.person,
                run_id,
                change.now,
                bot=launch.bot,
                task=launch.task,
                status=RunStatus.WORKING,
                leased_until=change.now + LEASE,
            )
            tokens.add(change.db, holder, change.now)
            runs.note_bot(change.db, caller.person, launch.bot, change.now)
            change.record(EventKind.RUN_STARTED, run_id, caller.person, launch.bot)
        return Launched(id=run_id, token=token)

    def get(self, caller: Caller, run_id: str) -> Run:
        caller.own_run(run_id)
        with self._ledger.read() as db:
            run = runs.find(db, caller, run_id)
        if run is None:
            raise NotFound("there is no such run")
        return run

    def end(self, caller: Caller, report: Report, findings: Findings) -> None:
        """Revoke its token, withdraw what it asked and tell the person; once only."""
        assert report.run
        with self._ledger.change() as change:
            db, person = change.db, caller.person
            run = runs.find(db, caller, report.run)
            if run is None or run.status is not RunStatus.WORKING:
                return
            tokens.revoke_for_run(db, person, run.id)
            for owned in requests.open_in_run(db, person, run.id):
                withdraw(change, owned, "Its run ended.")
            status = RunStatus.FAILED if report.kind is Kind.FAILED else RunStatus.COMPLETED
            outcome = findings.outcome and findings.outcome.to_json()
            runs.save(
                db, person, run.id, change.now, status=status, outcome=outcome, leased_until=None
            )
            change.record(EventKind.RUN_ENDED, run.id, person, run.bot, status=status)
            notices.post(change, person, report, findings)

    def lost(self, person: str, run_id: str) -> None:
        caller = Caller(person, Role.AGENT)
        run = self.get(caller, run_id)
        self.end(caller, _report(run, Kind.FAILED, "Its process died without a word."), Findings())

    def turn_ended(self, scene: Scene, report: Report, findings: Findings) -> None:
        notices.Notices(self._ledger).post(scene.caller, report, findings)

    def conversation_closed(self, scene: Scene) -> None:
        """The agent's process has ended."""

    def turn_started(self, scene: Scene, task: str | None) -> None:
        person, run_id, bot = scene.caller.person, scene.run, scene.bot
        with self._ledger.change() as change:
            runs.save(
                change.db,
                person,
                run_id,
                change.now,
                bot=bot,
                task=task,
                status=RunStatus.WORKING,
                outcome=None,
            )
            runs.note_bot(change.db, person, bot, change.now)

    def bots(self, caller: Caller) -> list[str]:
        with self._ledger.read() as db:
            return runs.bot_names(db, caller)


def exit_report(run: Run, ending: Exit) -> Report:
    output = ending.output.strip()[-_LONGEST_OUTPUT:]
    if ending.code == 0:
        return _report(run, Kind.DONE, output or "Finished.")
    how = f"exit status {ending.code}" if ending.code > 0 else f"signal {-ending.code}"
    return _report(run, Kind.FAILED, f"Ended with {how}.\n\n{output}".strip())


def _report(run: Run, kind: Kind, body: str) -> Report:
    return Report(bot=run.bot, kind=kind, body=body, run=run.id, task=run.task)
