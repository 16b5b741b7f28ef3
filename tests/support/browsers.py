"""The real agent-browser with Debian's Chromium, on pages served on loopback."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.agents import PROGRAMS
from tests.support.waiting import PATIENCE

_CHROMIUM_FLAGS = ("--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
_RECORDER = """<meta charset="utf-8"><script>
clicks = []; addEventListener("click", event => clicks.push(event.target.id))
</script>"""


class Browser:
    """`environment` is what another process needs to find it."""

    def __init__(self):
        chromium = shutil.which("chromium")
        assert chromium, "chromium is missing; the test command installs it"
        self._folder = tempfile.TemporaryDirectory(prefix="browser-", ignore_cleanup_errors=True)
        self.environment = {
            "PATH": os.pathsep.join([os.environ["PATH"], str(PROGRAMS)]),
            "AGENT_BROWSER_SOCKET_DIR": self._folder.name,
            "AGENT_BROWSER_NO_VERSION_CHECK": "1",
            "AGENT_BROWSER_IDLE_TIMEOUT_MS": "120000",
        }
        self._launch = {
            "HOME": self._folder.name,
            "AGENT_BROWSER_EXECUTABLE_PATH": chromium,
            "AGENT_BROWSER_ARGS": "\n".join(_CHROMIUM_FLAGS),
        }
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    def run(self, *words):
        done = subprocess.run(
            [PROGRAMS / "agent-browser", *words, "--json"],
            env=self.environment | self._launch,
            cwd=self._folder.name,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=3 * PATIENCE,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)["data"]

    def show(self, html):
        self._http.page = (_RECORDER + html).encode()
        self.run("open", f"http://127.0.0.1:{self._http.server_port}/")

    def value_of(self, script):
        return self.run("eval", script)["result"]

    @property
    def clicks(self):
        """The ids of the elements that were clicked."""
        return self.value_of("clicks")

    def close(self):
        self.run("close")
        self._http.shutdown()
        self._http.server_close()
        self._folder.cleanup()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.page)

    def log_message(self, *_):
        pass
