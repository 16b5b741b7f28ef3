"""`sayso run`."""

import os
import signal

import pytest

from tests.support.waiting import PATIENCE, eventually

TELL_AND_WAIT = 'echo "$SAYSO_TOKEN" $$; read line; echo "$line"; exit 3'


def launch(hub):
    launcher = hub.home.start("sayso", "run", "--bot", "backup", "--", "sh", "-c", TELL_AND_WAIT)
    token, pid = launcher.stdout.readline().split()
    return launcher, hub.client(token), int(pid)


def ask(run, /, **fields):
    return run.post("/v1/requests", json={"title": "Prune?", **fields})


def test_a_run_s_token_is_good_for_that_run_alone_and_ends_with_it(hub):
    launcher, run, _ = launch(hub)
    foreign, request = hub.ask(), ask(run).json()
    expired = hub.ended(ask(run, timeout=0.01).json())
    assert request["bot"] == "backup"
    assert ask(run, run="another").status_code == 403
    assert run.get(f"/v1/requests/{foreign['id']}").status_code == 404
    assert run.post("/v1/runs", json={"bot": "nested"}).status_code == 403

    assert launcher.communicate("disk full\n") == ("disk full\n", "")
    assert launcher.returncode == 3
    assert ask(run).status_code == 401
    statuses = [hub.get(each)["status"] for each in (request, expired, foreign)]
    assert statuses == ["withdrawn", "expired", "open"]
    notice = hub.posted()
    assert notice["kind"] == "failed"
    assert notice["body"].startswith("Ended with exit status 3.\n\n[masked]")
    assert notice["body"].endswith("disk full")


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [("program", signal.SIGKILL, 137), ("launcher", signal.SIGKILL, -9), ("launcher", 15, 143)],
)
def test_a_run_that_is_killed_has_failed(hub, victim, number, status):
    launcher, run, pid = launch(hub)
    request = ask(run).json()
    eventually(lambda: hub.core.leases._held, "the launcher's hold")
    os.kill(pid if victim == "program" else launcher.pid, number)
    assert launcher.wait(PATIENCE) == status
    assert hub.ended(request)["status"] == "withdrawn"
    assert hub.posted()["kind"] == "failed"
    assert ask(run).status_code == 401


def test_the_end_of_the_output_is_the_done_notice_as_a_terminal_would_show_it(hub):
    printed = "10%\r100%\n\x1b[32mSaved\x1b[0m 3 files\n"
    done = hub.home.sayso(
        "run", "--task", "Back up", "--", "cat", input=printed.encode(), text=False
    )
    assert (done.returncode, done.stdout) == (0, printed.encode())
    notice = hub.posted()
    assert (notice["kind"], notice["bot"], notice["task"]) == ("done", "cat", "Back up")
    assert notice["body"] == "100%\nSaved 3 files"


def test_with_no_hub_the_job_still_runs_and_a_slow_reader_misses_nothing(home):
    # More than one pipe holds, so the program has ended while the rest waits for the reader.
    writer = "sayso run -- sh -c 'head -c 100000 /dev/zero; touch ended'"
    slow_reader = "(until [ -e ended ]; do sleep 0.05; done; sleep 1.3; wc -c)"
    done = home.run("sh", "-c", f"{writer} | {slow_reader}")
    assert done.stdout.strip() == "100000"
    assert "without Sayso" in done.stderr


def test_a_reader_that_leaves_ends_the_program_as_a_pipe_would(hub):
    launcher = hub.home.start("sayso", "run", "--", "yes")
    launcher.stdout.readline()
    launcher.stdout.close()
    assert launcher.wait(PATIENCE) == 128 + signal.SIGPIPE


def test_a_program_that_is_missing_fails_with_127(hub):
    assert hub.home.sayso("run", "--", "no-such-program").returncode == 127
    assert "cannot run no-such-program" in hub.posted()["body"]
