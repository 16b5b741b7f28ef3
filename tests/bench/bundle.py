"""The frozen hook's cost: `python -m tests.bench.bundle [FOLDER]`. With none, it builds one."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.bench.spine import ORDINARY_CALL, against_bare_python, report
from tests.support.homes import Home, payload
from tests.support.installs import freeze


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Home(Path(folder))) as home:
        bundle = Path(sys.argv[1]).absolute() if sys.argv[1:] else freeze(home.user)
        files = [path for path in bundle.rglob("*") if path.is_file() and not path.is_symlink()]
        for name, counted in (("Bundle", files), ("Its hook", [bundle / "sayso-hook"])):
            report(name, f"{sum(path.stat().st_size for path in counted) / 2**20:.1f} MiB", "none")

        hook = [bundle / "sayso-hook", "claude-code"]
        sent = json.dumps(payload("PreToolUse", tool_input=ORDINARY_CALL))
        against_bare_python(home, "Frozen hook, hub down", hook, sent, "5x")
        assert home.start(bundle / "sayso", "serve", "--port", 0).stdout.readline()
        against_bare_python(home, "Frozen hook, risk check on", hook, sent, "5x")


if __name__ == "__main__":
    main()
