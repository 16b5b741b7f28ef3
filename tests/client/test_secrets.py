"""A secret goes to its destination and nowhere else."""

import asyncio
import json
import stat

import mcp
import pytest

import sayso
from sayso.core.errors import Unavailable
from sayso.mcp.server import create_server
from tests.support.answering import answering
from tests.support.keyrings import files_holding

SECRET = "correct-horse-battery-staple"
TYPED = {"secret": [SECRET]}


def test_a_secret_is_found_nowhere_but_at_its_destination(served, tmp_path):
    home, seen = served.home, []
    approver = {"SAYSO_TOKEN": served.approver_token}

    with sayso.Client() as client, answering(served, TYPED):
        result = client.ask_secret("The key")
    assert result.secret() == SECRET
    seen += [repr(result), result.model_dump_json()]

    bot = home.start("sayso", "ask", "The key", "--secret-file", tmp_path / "cli", "--json")
    request = served.opened(2)
    assert request["questions"][0]["destination"] == f"the file {tmp_path / 'cli'}"
    seen.append(served.answer(request, {"secret": [SECRET, SECRET]}).text)  # Refused.
    seen.append(home.sayso("answer", request["id"], input=f"{SECRET}\n", env=approver))
    seen += [bot.communicate(), served.answer(request, TYPED).text]

    async def through_mcp():
        async with mcp.Client(create_server()) as agent:
            wanted = {"title": "The key", "file": str(tmp_path / "mcp")}
            return await agent.call_tool("request_secret", wanted)

    with answering(served, TYPED, nth=3):
        seen.append(asyncio.run(through_mcp()))

    for name in ("cli", "mcp"):
        assert (tmp_path / name).read_text() == SECRET
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    for nth in (1, 2, 3):
        seen.append(event := served.event("request.ended", nth))
        seen.append(served.person.get(f"/v1/requests/{event['request']['id']}/audit").json())
    seen.append(home.sayso("history", "--export", "jsonl", env=approver).stdout)
    assert len([json.loads(line) for line in seen[-1].splitlines()]) == 3
    assert home.database.with_name("sayso.db-wal").stat().st_size
    assert not files_holding(SECRET, home.folder)
    served.process.terminate()
    assert SECRET not in str([*seen, served.process.communicate()])


def test_only_the_client_that_asked_can_read_it(hub):
    with sayso.Client() as asker, sayso.Client() as other, answering(hub, TYPED):
        result = other.pending(asker.ask_secret("The key").id).wait()
    with pytest.raises(Unavailable, match="only by the client that asked"):
        result.secret()


def test_a_declined_secret_writes_no_file(hub, tmp_path):
    with sayso.Client() as client, answering(hub, {}, declined=True):
        assert not client.ask_secret("The key", file=tmp_path / "key")
    assert not list(tmp_path.iterdir())


def test_a_secret_never_replaces_a_file(hub, tmp_path):
    (tmp_path / ".env").write_text("precious")
    with sayso.Client() as client, pytest.raises(sayso.InvalidInput, match="exists"):
        client.ask_secret("The key", file=tmp_path / ".env")
    assert not hub.waiting()
