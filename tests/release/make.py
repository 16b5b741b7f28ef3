"""Makes the fixtures in `v1/` by running the released code: `python tests/release/make.py`.

They stand for what users have on disk, so a failing test is never a reason to make them again.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "1699906"
HERE = Path(__file__).parent.absolute()


def main():
    (fixtures := HERE / "v1").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as source:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.pathsep.join([f"{source}/app", source]),
            "HOME": source,
            "HF_HUB_OFFLINE": "1",
            "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent",
        }
        for step in ("use", "reopen"):
            command = [sys.executable, HERE / "record.py", step, fixtures]
            subprocess.run(command, cwd=source, env=environment, check=True)


if __name__ == "__main__":
    main()
