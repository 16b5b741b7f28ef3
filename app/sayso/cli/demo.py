"""The sample bot of `sayso demo`."""

import subprocess
import sys
import time

from sayso.cli.output import warn
from sayso.client.blocking import Client, Pending
from sayso.client.drafts import File
from sayso.client.results import Result
from sayso.core.errors import HubUnreachable
from sayso.core.evidence import Output, Spend
from sayso.system.display import why_no_display
from sayso.system.programs import sayso_command

_START_SECONDS = 20

_REVIEW = """\
The new checkout passed its tests. I would like to give it **10% of traffic** tonight.

| | Now | New |
|---|---|---|
| Median time to pay | 41 s | 28 s |
| Failed payments | 0.9% | 0.4% |

This is only a demo: nothing is released, whatever you answer.
"""
_DIFF = """\
--- rollout.toml
+++ rollout.toml
@@ -1,3 +1,3 @@
 [checkout]
-new_flow_percent = 0
+new_flow_percent = 10
 roll_back_on_errors = true
"""
_TRIALS = (
    "browser,payments,failed,median seconds\nChrome,1840,7,27\nSafari,960,5,30\nFirefox,310,1,29\n"
)


def ask_as_sample_bot() -> Result:
    with Client(bot="Demo bot") as client:
        pending = _open_with_a_hub(client)
        warn(f"waiting for you in the inbox, or for `sayso answer {pending.id} yes`")
        try:
            return pending.wait()
        except KeyboardInterrupt:
            return pending.withdraw()


def _open_with_a_hub(client: Client) -> Pending:
    """Starts the tray if need be, so that the demo can be the first thing that a person runs."""
    deadline = None
    while True:
        try:
            return _open(client)
        except HubUnreachable:
            if why_no_display() or (deadline and time.monotonic() > deadline):
                raise
        if deadline is None:
            deadline = time.monotonic() + _START_SECONDS
            warn("starting Sayso")
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                sayso_command(),
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                start_new_session=sys.platform != "win32",
            )
        time.sleep(0.2)


def _open(client: Client) -> Pending:
    return client.open(
        "Release the new checkout to 10% of customers?",
        review=_REVIEW,
        outputs=[
            Output(name="Tests", value="412 passed"),
            Output(name="Load test", value="900 a second"),
        ],
        spend=[Spend(name="Error budget", amount=18, ceiling=43, unit="min")],
        files=[File("rollout.diff", _DIFF), File("trials.csv", _TRIALS)],
    )
