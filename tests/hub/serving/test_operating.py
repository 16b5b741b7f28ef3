"""The operator's pages and service files work as written."""

import configparser
import re
import shlex
from string import Template

import httpx
import pytest
import yaml

from tests.support.homes import ROOT
from tests.support.hubs import hub_processes
from tests.support.waiting import PATIENCE

SERVER = ROOT / "packaging" / "server"


def examples_of(page):
    text = (ROOT / "docs" / page).read_text()
    return "".join(re.findall("^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


@pytest.mark.sqlite_only
def test_the_api_pages_example_gets_its_answer(hub, home):
    done = home.run("sh", "-ec", examples_of("api.md"), env={"SAYSO_URL": hub.url})
    assert (done.stdout, done.stderr) == ('{"approve":["yes"]}\n', "")


@pytest.mark.sqlite_only
def test_the_team_pages_examples_ask_a_team_and_move_it_to_postgresql(hub, home, postgres):
    url = postgres.new_database(migrated=False)
    env = {"SAYSO_URL": hub.url, "NEW_DATABASE_URL": url}
    script = home.start("sh", "-ec", examples_of("team-hub.md"), env=env)
    token = script.stdout.readline().strip()
    request = hub.opened()
    hub.person = hub.client(token)
    assert hub.get(request)["notifies"]
    assert hub.answer(request).status_code == 200
    assert script.communicate(timeout=PATIENCE)[1] == ""
    home.environment["SAYSO_DB"] = home.database = url
    with hub_processes(home) as (moved,):
        ended = moved.client(token).get(f"/v1/requests/{request['id']}").json()
        assert ended["decision"]["by"] == "mia"


def command_of_the_unit():
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(SERVER / "sayso-hub@.service")
    line = unit["Service"]["ExecStart"].removeprefix("/opt/sayso/bin/").replace("%i", "0")
    return Template(line).substitute(SAYSO_OPTIONS="--allow-host hub.example.com")


def command_of_the_compose_file():
    line = yaml.safe_load((SERVER / "compose.yaml").read_text())["services"]["hub1"]["command"]
    on_loopback = line.replace("0.0.0.0", "127.0.0.1").replace("7297", "0")
    return Template(on_loopback).substitute(SAYSO_HOST="hub.example.com")


@pytest.mark.postgres_only
@pytest.mark.parametrize("command", [command_of_the_unit, command_of_the_compose_file])
def test_a_service_files_command_serves_under_its_name_and_stops_cleanly(home, command):
    process = home.start(*shlex.split(command()))
    url = process.stdout.readline().split()[-1]
    health = httpx.get(f"{url}/health", headers={"Host": "hub.example.com"}, trust_env=False)
    assert health.status_code == 200
    process.terminate()
    assert '"stopped"' in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 0
