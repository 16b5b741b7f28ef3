"""`python smoke.py FOLDER`: the programs in FOLDER hold a risky call, and hand on its denial.

It needs no display and only the standard library, so that it runs wherever a bundle is built.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE = 60
NOTE = "Open a pull request instead"
CALL = {
    "hook_event_name": "PreToolUse",
    "session_id": "smoke",
    "permission_mode": "bypassPermissions",
    "tool_use_id": "call-1",
    "tool_name": "Bash",
    "tool_input": {"command": "git push --force origin main"},  # Only ever read.
}


def hold_and_deny(programs: Path, home: str) -> str:
    """Returns what the hook tells its agent."""
    environment = os.environ | {"SAYSO_HOME": home, "HF_HUB_OFFLINE": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment}

    def sayso(*words: str, **more: str) -> str:
        command = [programs / "sayso", *words]
        return subprocess.check_output(command, env=environment | more, text=True, timeout=PATIENCE)

    token = sayso("token", "create", "smoke", "--role", "approver").strip()
    # As the tray does it: the hub ends when its standard input closes.
    serve = [programs / "sayso", "serve", "--for-tray", "--port", "0"]
    with subprocess.Popen(serve, **pipes) as hub:
        print(os.urandom(24).hex(), file=hub.stdin, flush=True)
        if not hub.stdout.readline():
            sys.exit("the hub did not start")
        hook = subprocess.Popen([programs / "sayso-hook", "claude-code"], **pipes)
        try:
            with hook.stdin:
                json.dump(CALL | {"cwd": home}, hook.stdin)
            deadline = time.monotonic() + PATIENCE
            while not (held := json.loads(sayso("list", "--json", SAYSO_TOKEN=token))):
                if hook.poll() is not None or time.monotonic() > deadline:
                    sys.exit("the call was not held")
            sayso("answer", held[0]["id"], "no", "--note", NOTE, SAYSO_TOKEN=token)
            hook.wait(PATIENCE)
            return hook.stdout.read()
        finally:
            hook.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        told = hold_and_deny(Path(sys.argv[1]).absolute(), scratch)
    if '"deny"' not in told or NOTE not in told:
        sys.exit(f"the hook said {told!r}")
    print("The call was held, and denied.")
