"""What was acknowledged, held against the rows that the database has afterwards."""

from collections import Counter, defaultdict

import sqlalchemy as sa

from sayso.store.schema import metadata
from tests.faults.traffic import RESUMED

_OPEN = ("scheduled", "claimed", "undelivered")


class Stored:
    def __init__(self, db):
        def rows(name):
            return db.execute(sa.select(metadata.tables[name])).all()

        self.requests = {row.id: row for row in rows("requests")}
        self.wakes = {row.id: row for row in rows("wakes")}
        self.events = sorted(row.seq for row in rows("events"))
        self.troubled_tasks = {row.task for row in rows("notices") if row.kind != "done"}
        self.audit = defaultdict(list)
        for row in sorted(rows("audit"), key=lambda row: row.id):
            self.audit[row.subject].append(row)


def faults(acknowledged, db):
    """Each broken promise, with the ids or details of where it was broken."""
    stored, found = Stored(db), defaultdict(list)
    for check in (_requests, _answers, _audit, _wakes, _consumption, _calls):
        for fault, where in check(acknowledged, stored):
            found[fault].append(where)
    return dict(found)


def _requests(acknowledged, stored):
    for name, request in acknowledged.requests.items():
        row = stored.requests.get(name)
        if not row or (row.key, row.digest) != (request["key"], request["digest"]):
            yield "a request was lost", name
    for key, count in Counter(row.key for row in stored.requests.values()).items():
        if count > 1:
            yield "a request was opened twice", key


def _answers(acknowledged, stored):
    for name in acknowledged.requests:
        accepted, row = acknowledged.answers.get(name, []), stored.requests.get(name)
        kept = row and row.status == "answered" and (row.decision["by"], row.answers)
        if len(accepted) > 1:
            yield "a request took two answers", name
        if kept not in accepted:
            yield "an answer was lost", name
        if kept and acknowledged.heard.get(name) != row.answers:
            yield "a bot did not get its answer", name


def _audit(acknowledged, stored):
    for name, row in stored.requests.items():
        expected = [("request.opened", row.bot, None)]
        if row.decision:
            expected.append(("request.ended", row.decision["by"], row.answers))
        trail = [
            (each.action, each.actor, each.detail.get("answers")) for each in stored.audit[name]
        ]
        if trail != expected:
            yield "a request and its audit differ", name
    for name, row in stored.wakes.items():
        trail = [each.detail["status"] for each in stored.audit[name]]
        is_whole = trail[:1] == ["scheduled"] and trail[-1] == row.status
        if not (is_whole and all(status in _OPEN for status in trail[:-1])):
            yield "a wake and its audit differ", name


def _wakes(acknowledged, stored):
    for name, wake in acknowledged.wakes.items():
        row = stored.wakes.get(name)
        if not (row and row.notes == wake["notes"] and _has_its_end(row, acknowledged, stored)):
            yield "a wake was lost", name
    for task, count in Counter(row.task for row in stored.wakes.values()).items():
        if count > 1:
            yield "a retry armed a wake again", task


def _has_its_end(row, acknowledged, stored):
    """It reached its bot, or its bot cleared it, or the person was told that it did not."""
    if row.status == "cleared":
        return row.id in acknowledged.to_clear
    if row.status == "consumed" and row.bot == RESUMED:
        return row.id in acknowledged.commands_run or row.task in stored.troubled_tasks
    if row.status == "consumed":
        return row.id in acknowledged.consumed
    return row.status == "undelivered" and row.task in stored.troubled_tasks


def _consumption(acknowledged, stored):
    times = acknowledged.commands_run + Counter(
        {name: len(claims) for name, claims in acknowledged.consumed.items()}
    )
    for name, count in times.items():
        row = stored.wakes.get(name)
        if count > 1:
            yield "a wake was consumed twice", name
        if name in acknowledged.cleared:
            yield "a cleared wake was consumed", name
        if not row or row.status != "consumed":
            yield "a consumption was lost", name
        elif row.ended_at < row.at:
            yield "a wake fired early", name


def _calls(acknowledged, stored):
    if acknowledged.events != stored.events:
        yield "the event stream and its table differ", {*acknowledged.events} ^ {*stored.events}
    for surprise in acknowledged.surprises:
        yield "something went wrong", surprise
