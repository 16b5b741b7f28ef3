"""`sayso bots`, `tell` and `stop`, and the example on their page."""

import json
import re

from tests.support.homes import ROOT
from tests.support.rosters import Talk


def test_the_person_lists_tells_and_stops(person, hub):
    def sayso(*words):
        done = person(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    claude = Talk(hub).prompt("Fix \x1b[2Jthe test")
    room = {"name": "Shop", "roles": {claude.bot: "Builds."}, "lead": claude.bot}
    hub.person.put("/v1/rooms", json=room)
    posted = json.loads(sayso("tell", "--room", "Shop", "@shop-api", "use pnpm", "--json"))
    assert (posted["picked"], posted["by"]) == ([claude.bot], "mention")
    assert claude.step("ls").endswith("@shop-api use pnpm")
    assert "is stopped" in sayso("stop", "conversation")
    listed = sayso("bots")
    assert re.match(r"Claude Code · shop-api  Working \(.*\), stopped  conversation\n", listed)
    assert "\x1b" not in listed
    sayso("stop", "conversation", "--lift")
    assert claude.propose("ls") is None


def test_the_example_routes_a_message_and_takes_a_hint(hub, capsys):
    page = (ROOT / "docs" / "bots.md").read_text()
    (example,) = re.findall("^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    exec(example, {})
    printed = capsys.readouterr().out
    assert printed.startswith("To Iris, by @mention\n")
    assert printed.endswith("> It only happens on tablets.\n")
