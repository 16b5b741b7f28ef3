"""A real `ssh -R` from a real sshd, which has keys of its own and listens nowhere itself."""

import getpass
import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit


class Tunnel:
    """`url` is where the far side finds the hub."""

    def __init__(self, home, hub):
        self._home, self._hub_port, self._port = home, urlsplit(hub.url).port, 0
        self._sshd = shutil.which("sshd", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
        assert self._sshd, "sshd is missing; the test command installs it"
        if os.getuid() == 0:  # Else it is the system's service that makes this.
            Path("/run/sshd").mkdir(exist_ok=True)
        for name in ("host-key", "user-key"):
            made = home.run("ssh-keygen", "-t", "ed25519", "-N", "", "-f", home.folder / name)
            assert made.returncode == 0, made.stderr
        self.open()

    def open(self):
        folder = self._home.folder
        server = (
            f"{self._sshd} -i -f /dev/null -h {folder}/host-key"
            f" -o AuthorizedKeysFile={folder}/user-key.pub -o StrictModes=no -o MaxSessions=0"
        )
        options = {
            "ProxyCommand": server,
            "IdentityFile": folder / "user-key",
            "IdentitiesOnly": "yes",
            "UserKnownHostsFile": folder / "known",
            "StrictHostKeyChecking": "accept-new",
            "BatchMode": "yes",
            "ExitOnForwardFailure": "yes",
        }
        self._ssh = self._home.start(
            *("ssh", "-F", "/dev/null", "-N", "-v"),
            *(f"-o{name}={value}" for name, value in options.items()),
            *("-R", f"127.0.0.1:{self._port}:127.0.0.1:{self._hub_port}"),
            f"{getpass.getuser()}@127.0.0.1",
        )
        log = ""
        for line in self._ssh.stderr:
            log += line
            if allocated := re.match(r"Allocated port (\d+)", line):
                self._port = int(allocated[1])
            if self._port and (allocated or "remote forward success" in line):
                self.url = f"http://127.0.0.1:{self._port}"
                return
        raise AssertionError(f"ssh made no tunnel:\n{log}")

    def close(self):
        self._ssh.terminate()
        self._ssh.wait()
