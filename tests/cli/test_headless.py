"""`sayso` with no display."""

import signal
from concurrent.futures import ThreadPoolExecutor

from sayso import Client
from tests.support.waiting import PATIENCE


def test_it_shows_what_arrives_and_takes_answers_on_standard_input(home, sayso):
    headless = home.start("sayso")

    def shown(text):
        return next(line for line in headless.stdout if text in line)

    def type_in(text):
        print(text, file=headless.stdin, flush=True)

    shown("There is no display")
    second = home.sayso()
    assert (second.returncode, "already runs" in second.stderr) == (5, True)

    with Client(bot="nightly") as client, ThreadPoolExecutor() as pool:
        approval = client.open("Deploy\x1b[2J?")
        assert "‹U+001B›" in shown("Deploy")
        type_in(f"nonsense yes\n{approval.id} no it's Friday")
        assert approval.wait(PATIENCE).note == "it's Friday"

        question = client.open("Why?", questions=[{"id": "why", "type": "text"}])
        secret = pool.submit(client.ask_secret, "The key", bot="asker", timeout=PATIENCE)
        secret_id = shown("asker").split()[0]
        type_in(f"{secret_id}\nhunter2\n{question.id} 'why=two words'")
        assert secret.result().secret() == "hunter2"
        assert question.wait(PATIENCE)["why"] == ["two words"]

        client.notify("Disk full.", kind="failed")
        assert "nightly" in shown("Disk full.")

    headless.send_signal(signal.SIGINT)
    assert headless.wait(PATIENCE) == 0
    assert "there is no request 'nonsense'" in headless.stderr.read()
    assert sayso("status").returncode == 4
