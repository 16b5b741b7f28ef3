"""`sayso mcp` relays to one process that agents share, and each agent stays itself."""

import json
import os
import signal
import socket
import sys
from pathlib import Path

import psutil
import pytest

from sayso.agents import AGENTS
from sayso.mcp import sharing
from tests.support.answering import answering
from tests.support.mcp_agents import McpAgent, shared_servers
from tests.support.waiting import PATIENCE, eventually

SOON_IDLE = "from sayso.mcp import relay; relay.IDLE_SECONDS = 0.2; relay.run()"


def folder(home, name):
    (made := home.user / name).mkdir()
    return made


def test_agents_share_one_process_and_keep_their_own_token_folder_and_run(hub):
    home, launched = hub.home, hub.bot.post("/v1/runs", json={"bot": "nightly"}).json()
    # The first starts the server, so its token is the one that could be left behind there.
    first = McpAgent(home, env={"SAYSO_TOKEN": launched["token"]}, cwd=folder(home, "first"))
    others = {
        name: McpAgent(home, env={"CLAUDE_CODE_SESSION_ID": name}, cwd=folder(home, name))
        for name in ("shop", "blog")
    }
    stranger = McpAgent(home, env={"SAYSO_TOKEN": "wrong"})
    [server] = shared_servers(home)
    assert launched["token"] not in str(server.environ())

    assert stranger.call("notify_person", body="Hello")["isError"]
    for count, (name, agent) in enumerate(others.items(), 1):
        agent.begin("ask_person", title="Go?")
        request = hub.opened(count)
        assert (request["bot"], request["run"]) == (f"Claude Code · {name}", name)
        assert request["project"] == str(home.user / name)
    first.begin("ask_person", title="Go?")
    assert hub.opened(3)["run"] == launched["id"]

    others["shop"].call("save_note", text="Prices are in cents.")
    assert "cents" in str(others["shop"].call("search_notes", query="prices"))
    assert "cents" not in str(others["blog"].call("search_notes", query="prices"))
    for agent in (first, *others.values()):  # While there is a hub to withdraw from.
        agent.process.communicate()


def test_one_agent_s_death_withdraws_only_its_own_request_and_the_last_ends_the_server(hub):
    dying, staying = McpAgent(hub.home, start_new_session=True), McpAgent(hub.home)
    dying.begin("ask_person", title="Mine?")
    lost = hub.opened()
    staying.begin("ask_person", title="Yours?")
    kept = hub.opened(2)
    assert psutil.Process(dying.process.pid).children() == []
    os.killpg(dying.process.pid, signal.SIGKILL)
    assert hub.ended(lost)["status"] == "withdrawn"
    hub.answer(kept)
    assert staying.reply()["result"]["structuredContent"]["approved"]
    staying.process.stdin.close()
    assert staying.process.wait(PATIENCE) == 0
    eventually(lambda: not shared_servers(hub.home), "the server to end")
    assert not list(hub.home.paths.data.glob("mcp/*.address"))
    assert (hub.home.paths.logs / "mcp.log").read_text() == ""


def test_agents_that_start_together_start_one_server(home):
    agents = [McpAgent(home, initialize=False) for _ in range(3)]
    for agent in agents:
        agent.send_initialize()
    assert all("result" in agent.reply() for agent in agents)
    assert len(shared_servers(home)) == 1
    assert "no Sayso hub" in str(agents[0].call("notify_person", body="Hello"))


def test_an_agent_of_another_hub_gets_a_server_of_its_own(hub):
    token = hub.home.token("agent", "far-away")
    local = McpAgent(hub.home)
    remote = McpAgent(hub.home, env={"SAYSO_URL": hub.url, "SAYSO_TOKEN": token})
    assert len(shared_servers(hub.home)) == 2
    for count, (agent, machine) in enumerate([(local, None), (remote, socket.gethostname())], 1):
        agent.begin("ask_person", title="Go?")
        assert hub.opened(count).get("machine") == machine


def test_files_are_read_by_the_agent_s_own_process_which_withdraws_when_it_dies(hub):
    McpAgent(hub.home)
    agent = McpAgent(hub.home, cwd=(shop := folder(hub.home, "shop")))
    (shop / "plan.md").write_text("# Plan")
    agent.begin("ask_person", title="Go?", files=["plan.md"])
    request = hub.opened()
    assert request["evidence"]["files"][0]["name"] == "plan.md"
    assert request["bot"] == "Claude Code · shop"
    assert len(psutil.Process(agent.process.pid).children()) == 1
    agent.process.kill()
    assert hub.ended(request)["status"] == "withdrawn"


def test_a_secret_goes_to_the_agent_s_folder_and_progress_comes_while_it_waits(hub):
    agent = McpAgent(hub.home, cwd=(shop := folder(hub.home, "shop")))
    call = {"name": "request_secret", "arguments": {"title": "The key", "file": "key"}}
    agent.send("tools/call", call | {"_meta": {"progressToken": "waiting"}}, id=1)
    assert json.loads(agent.process.stdout.readline())["params"]["progressToken"] == "waiting"
    as_person = {"SAYSO_TOKEN": hub.approver_token}
    hub.home.sayso("answer", hub.opened()["id"], input="dummy-123", env=as_person)
    assert "dummy-123" not in str(agent.reply())
    assert (shop / "key").read_text() == "dummy-123"


def test_the_shared_server_refuses_files_and_a_peer_with_no_key(hub):
    McpAgent(hub.home)
    misrouting = "from sayso.mcp import relay, sharing\n"
    misrouting += "sharing.needs_own_process = lambda *_: False\nrelay.run()"
    agent = McpAgent(hub.home, command=[sys.executable, "-c", misrouting])
    assert "touches no files" in str(agent.call("request_secret", title="Key", file="key"))

    address = Path(sharing.address_file())
    port = int(address.read_text().split()[0])
    with socket.create_connection((sharing.HOST, port), PATIENCE) as peer:
        peer.sendall(bytes(sharing.NONCE_BYTES + sharing.PROOF_BYTES))
        assert len(peer.makefile("rb").read()) == sharing.PROOF_BYTES + sharing.NONCE_BYTES
    address.write_text(f"{port} {bytes(sharing.KEY_BYTES).hex()}")
    with pytest.raises(OSError, match="another program"):
        sharing.connect()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_call_fails_when_the_server_is_ended_and_the_next_starts_another(hub, ending):
    agent = McpAgent(hub.home)
    agent.begin("ask_person", title="Go?")
    request = hub.opened()
    shared_servers(hub.home)[0].send_signal(ending)
    assert "not a yes" in agent.reply()["error"]["message"]
    if ending == signal.SIGTERM:
        assert hub.ended(request)["status"] == "withdrawn"
    assert not agent.call("notify_person", body="Back")["isError"]
    assert hub.posted()["bot"] == "Claude Code · user"


def test_an_unused_server_ends_but_not_while_a_call_waits_or_an_action_is_claimed(hub):
    def has_ended():
        return not shared_servers(hub.home)

    agent = McpAgent(hub.home, command=[sys.executable, "-c", SOON_IDLE])
    eventually(has_ended, "the server to end")
    agent.send("ping", id="p")
    assert agent.reply()["result"] == {}
    assert has_ended()
    assert agent.call("ask_person", title="Go?", timeout=1)["structuredContent"]["advice"]

    agent.call("queue_action", type="report", description="Send")
    hub.answer(hub.opened(2))
    claimed = agent.call("claim_action")["structuredContent"]["result"]
    # Time passes on the other link, which is closed as unused.
    agent.call("browser_click", target="anything")
    eventually(lambda: not psutil.Process(agent.process.pid).children(), "the child to end")
    assert not agent.call("finish_action", id=claimed["id"], ok=True)["isError"]


def test_an_agent_cannot_finish_what_another_claimed(hub):
    owner, other = McpAgent(hub.home), McpAgent(hub.home)
    owner.call("queue_action", type="report", description="Send")
    hub.answer(hub.opened())
    claimed = owner.call("claim_action")["structuredContent"]["result"]
    assert "not claimed" in str(other.call("finish_action", id=claimed["id"], ok=True))


def test_a_result_too_large_for_the_shared_server_still_finishes_its_action(hub):
    agent = McpAgent(hub.home)
    agent.call("queue_action", type="report", description="Send")
    hub.answer(hub.opened())
    claimed = agent.call("claim_action")["structuredContent"]["result"]
    log = "started " + "🚀" * sharing.MAX_MESSAGE_BYTES + " ended"
    finished = agent.call("finish_action", id=claimed["id"], ok=True, result=log)
    result = finished["structuredContent"]["result"]
    assert (result[:8], result[-6:]) == ("started ", " ended")


def test_where_nothing_can_be_shared_the_agent_gets_a_server_of_its_own(hub):
    (hub.home.paths.data / "mcp").write_text("in the way")
    agent = McpAgent(hub.home)
    with answering(hub, "yes"):
        assert agent.call("ask_person", title="Go?")["structuredContent"]["approved"]
    assert shared_servers(hub.home) == []
    assert "gets its own" in agent.process.stderr.readline()


def test_bad_lines_and_a_huge_one_cost_no_later_call(hub):
    agent = McpAgent(hub.home)
    for line in ("not json", "[1]", '{"method": "notifications/cancelled", "params": 1}', ""):
        print(line, file=agent.process.stdin, flush=True)
    agent.begin("save_note", text="x" * 2 * sharing.MAX_MESSAGE_BYTES)
    assert agent.reply(to=agent.last_id)["result"]["isError"]
    assert not agent.call("notify_person", body="Still here")["isError"]


def test_the_relay_loads_only_the_standard_library(home):
    listing = "import json, sys; before = set(sys.modules); import sayso.cli, sayso.mcp.relay;"
    listing += "print(json.dumps(sorted(set(sys.modules) - before)))"
    loaded = {
        name.split(".")[0] for name in json.loads(home.run(sys.executable, "-c", listing).stdout)
    }
    assert loaded - sys.stdlib_module_names == {"sayso"}
    assert not loaded & {"asyncio", "_hashlib", "ssl"}


def test_every_agent_s_run_variable_reaches_the_shared_server():
    variables = {agent.run_variable for agent in AGENTS.values()} - {""}
    assert variables
    assert all(name.endswith(sharing._RUN_VARIABLE_SUFFIX) for name in variables)
