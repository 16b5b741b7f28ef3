from contextlib import closing

import pytest

from tests.support.hubs import ProcessHub
from tests.support.telegram import TOKEN, TelegramServer


@pytest.mark.postgres_only
def test_one_process_runs_the_channels_and_another_takes_over_when_it_dies(home):
    env = {"SAYSO_TELEGRAM_TOKEN": TOKEN}
    with closing(TelegramServer()) as telegram, closing(ProcessHub(home, env=env)) as first:
        phone = telegram.pair(first)
        with closing(ProcessHub(home, env=env)) as second:
            before = second.ask()["id"]
            phone.receive(before)
            assert "Allowed" in phone.send(f"yes {before}")
            first.kill()
            second.person.get("/v1/channels")  # Spares the wait for its next look at the lease.
            phone.receive(second.ask()["id"])
            assert sum(f"Approval {before}" in each["text"] for each in phone.letters()) == 1
