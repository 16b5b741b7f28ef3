"""An agent that speaks MCP to the real `sayso mcp`, a line at a time."""

import json
from contextlib import suppress

import psutil


class McpAgent:
    def __init__(self, home, command=("sayso", "mcp"), initialize=True, **options):
        self.process = home.start(*command, **options)
        self.last_id = 0
        if initialize:
            self.send_initialize()
            assert "result" in self.reply()
            self.send("notifications/initialized")

    def send(self, method, params=None, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **fields}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def send_initialize(self):
        peer = {"name": "claude-code", "version": "1"}
        params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": peer}
        self.send("initialize", params, id=0)

    def begin(self, tool, **arguments):
        self.last_id += 1
        self.send("tools/call", {"name": tool, "arguments": arguments}, id=self.last_id)

    def reply(self, to=None):
        """The next response, or the next to the request with this id."""
        for message in map(json.loads, self.process.stdout):
            if "id" in message and to in (None, message["id"]):
                return message
        raise AssertionError(self.process.stderr.read())

    def call(self, tool, **arguments):
        self.begin(tool, **arguments)
        return self.reply(to=self.last_id)["result"]


def shared_servers(home):
    """The shared servers that this home's agents have started."""
    found = []
    for process in psutil.process_iter(["cmdline"]):
        if (process.info["cmdline"] or [""])[-1] == "sayso.mcp.shared_server":
            with suppress(psutil.Error):
                if process.environ().get("SAYSO_HOME") == str(home.paths.data):
                    found.append(process)
    return found
