"""What the sample bot asks, in `sayso demo` and on the welcome page."""

from sayso.client.drafts import AskOptions, File
from sayso.core.evidence import Output, Spend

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

TITLE = "Release the new checkout to 10% of customers?"
OPTIONS = AskOptions(
    bot="Demo bot",
    review=_REVIEW,
    outputs=[
        Output(name="Tests", value="412 passed"),
        Output(name="Load test", value="900 a second"),
    ],
    spend=[Spend(name="Error budget", amount=18, ceiling=43, unit="min")],
    files=[File("rollout.diff", _DIFF), File("trials.csv", _TRIALS)],
)
