"""Two hub processes on one PostgreSQL: a bot asks through one, and a tray answers on the other."""

import json
import sys
from contextlib import closing

import pytest

from tests.support.desktops import Tray
from tests.support.homes import Home
from tests.support.hubs import hub_processes
from tests.support.waiting import PATIENCE, eventually

JOIN = """
import asyncio, sys
from sayso.client.team_hub import TeamHubLogin
from sayso.system.paths import Paths
asyncio.run(TeamHubLogin(Paths.from_environment(), sys.argv[1]).begin(input()))
"""


@pytest.fixture
def server(home, postgres):
    (folder := home.folder / "server").mkdir()
    with closing(Home(folder)) as server:
        server.database = server.environment["SAYSO_DB"] = postgres.new_database()
        yield server
    postgres.drop(server.database)


def test_the_right_tray_answers_whichever_process_is_killed(home, desktop, server):
    with hub_processes(server, server) as (for_bots, for_people):
        joined = home.run(
            sys.executable, "-c", JOIN, for_people.url, input=for_people.approver_token
        )
        assert joined.returncode == 0, joined.stderr
        home.set("team_hub.url", for_people.url)
        anns_bot = {"SAYSO_URL": for_bots.url, "SAYSO_TOKEN": server.token("agent", "ann")}
        bobs_bot = for_bots.client(server.token("agent", "bob"))

        with closing(Tray(home)):
            for nth, victim in enumerate((None, for_bots, for_people), 1):
                not_hers = {"bot": "other", "title": "For somebody else"}
                assert bobs_bot.post("/v1/requests", json=not_hers).status_code == 201
                bot = server.start("sayso", "ask", f"Deploy {nth}?", "--json", env=anns_bot)
                assert desktop.popup(nth).body == f"Deploy {nth}?"
                if victim:
                    victim.kill()
                if victim is for_people:
                    victim.start()
                desktop.press("Allow")
                eventually(lambda: not for_people.waiting(), "the answer to be stored")
                if victim is for_bots:
                    victim.start()
                printed, complaints = bot.communicate(timeout=PATIENCE)
                assert bot.returncode == 0, complaints
                assert json.loads(printed)["decision"]["by"] == "ann"
                eventually(lambda: desktop.showing == 0, "the notification to go")
        assert [popup.body for popup in desktop.popups] == ["Deploy 1?", "Deploy 2?", "Deploy 3?"]
