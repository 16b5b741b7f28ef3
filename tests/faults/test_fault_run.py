"""The short form of the fault run. The long one is `python -m tests.bench.faults`."""

from collections import Counter
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests.faults.checks import faults
from tests.faults.run import FaultRun

DAMAGE_TO_ROWS = [
    ("a request was lost", "DELETE FROM requests WHERE id = :request"),
    ("a request was opened twice", "UPDATE requests SET key = 'same'"),
    ("an answer was lost", "UPDATE requests SET status = 'open' WHERE id = :request"),
    ("an answer was lost", "UPDATE requests SET answers = '{}' WHERE id = :request"),
    ("a request and its audit differ", "DELETE FROM audit WHERE subject = :request"),
    ("a wake and its audit differ", "DELETE FROM audit WHERE subject = :wake"),
    ("a wake was lost", "DELETE FROM wakes WHERE id = :wake"),
    ("a wake was lost", "UPDATE wakes SET status = 'undelivered' WHERE id = :wake"),
    ("a consumption was lost", "UPDATE wakes SET status = 'claimed' WHERE id = :wake"),
    ("a wake fired early", "UPDATE wakes SET ended_at = created_at WHERE id = :wake"),
    ("a retry armed a wake again", "UPDATE wakes SET task = 'same'"),
    ("the event stream and its table differ", "DELETE FROM events WHERE subject = :wake"),
]


def other_stories(request, wake):
    return [
        ("a request took two answers", "answers", {request: [("ann", {}), ("bob", {})]}),
        ("a bot did not get its answer", "heard", {request: {}}),
        ("a wake was consumed twice", "consumed", {wake: {"one claim", "another"}}),
        ("a wake was consumed twice", "commands_run", Counter([wake])),
        ("a wake was lost", "consumed", {}),
        ("a cleared wake was consumed", "cleared", {wake}),
    ]


@pytest.mark.timeout(300)
@pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
def test_nothing_acknowledged_is_lost_and_each_check_would_notice(home, database_url, request):
    postgres = database_url and request.getfixturevalue("postgres")
    acknowledged = FaultRun(home, postgres, seed=1).run(4)
    with request.getfixturevalue("database").write() as db:
        assert faults(acknowledged, db) == {}
        assert len(acknowledged.interruptions) >= 4

        some = {"request": min(acknowledged.heard), "wake": min(acknowledged.consumed)}
        for fault, statement in DAMAGE_TO_ROWS:
            with db.begin_nested() as damage:
                db.execute(sa.text(statement), some)
                assert fault in faults(acknowledged, db), statement
                damage.rollback()
        for fault, part, story in other_stories(**some):
            assert fault in faults(replace(acknowledged, **{part: story}), db)
