import signal
import sys
from contextlib import closing

from tests.support.homes import ROOT
from tests.support.hubs import ProcessHub
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyServer
from tests.support.screens import Screen

EXAMPLE = ROOT / "docs" / "examples" / "paperwork.py"
LABEL, REPORT = "Label 12 new receipts", "Write the spending report"
ARCHIVE = "Archive 40 old newsletters"


def run_bot(home, *words):
    ended = home.run(sys.executable, EXAMPLE, *words)
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout.splitlines()


def test_what_window_and_phone_approved_is_done_once_after_the_hub_was_killed(home, qtbot):
    log = home.user / "paperwork.log"
    with closing(NtfyServer()) as ntfy, closing(ProcessHub(home, env=PAIRING_ENVIRONMENT)) as hub:
        phone = ntfy.pair(hub)
        proposed = run_bot(home, "propose", "in 5s")
        assert proposed == [f"pending: {each}" for each in (LABEL, REPORT, ARCHIVE)]
        label, report, archive = hub.waiting()

        with closing(Screen(hub, qtbot)) as screen:
            view = screen.open(label)
            view.remembering.always.setChecked(True)
            screen.press(view.yes)
            assert screen.ended(label)["decision"]["via"] == "window"
        assert REPORT in phone.receive(report["id"])["text"]
        assert f"Allowed. (paperwork: {REPORT}" in phone.send(f"yes {report['id']}")
        assert hub.get(report)["decision"]["via"] == "ntfy"
        assert not log.exists()

        hub.kill()
        assert hub.process.returncode == -signal.SIGKILL
        hub.start()
        woken, waiting = "woken: Do the paperwork that was approved.", f"still waiting: {ARCHIVE}"
        assert run_bot(home, "resume", "30") == [woken, "2 done, 1 pending", waiting]

        hub.kill()
        phone.post(f"{archive['id']} no")  # It waits on the server until the hub is back.
        hub.start()
        phone.receive(f"{archive['id']}: Denied")
        assert run_bot(home, "resume", "0") == ["no wake is due", "1 denied"]
        assert log.read_text().splitlines() == [LABEL, REPORT]
        task = hub.bot.get("/v1/tasks/paperwork", params={"bot": "paperwork"}).json()
        assert (task.get("scheduled"), len(task["consumed"])) == (None, 1)

        def next_time(kind, key):
            proposal = {"bot": "paperwork", "project": label["project"], "description": "More"}
            return hub.bot.post("/v1/actions", json=proposal | {"type": kind, "key": key}).json()

        assert next_time("label", "receipts")["status"] == "approved"
        assert next_time("report", "spending")["status"] == "pending"
