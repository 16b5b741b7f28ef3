"""The child process that keeps the command line's approver token in the keyring.

The keyring's libraries take 10 MiB, which the hub would otherwise carry for good. Once the keyring
is open, this prints the hash of the token that it holds, and then stores the one that it is sent.
"""

import os
import sys
from pathlib import Path

from sayso.core.callers import hash_token
from sayso.core.errors import Unavailable
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon
from sayso.system.vault import APPROVER_TOKEN, Vault


def main(data_folder: Path) -> None:
    def receive() -> str:
        if not (token := os.read(sys.stdin.fileno(), 1_000).decode()):
            os._exit(0)  # The hub has no new one, or has ended.
        return token

    vault, received = Vault(Paths.under(data_folder), timeout=3_600), start_daemon(receive)
    try:
        vault.wait_until_open()  # A dialog at login would not say what it is for.
        print(hash_token(token) if (token := vault.get(APPROVER_TOKEN)) else "", flush=True)
        vault.set(APPROVER_TOKEN, received.result())
    except Unavailable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
