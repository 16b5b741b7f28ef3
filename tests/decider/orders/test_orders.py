"""Each table beside this file has a call on a line, and under it what the person might have said.

`agent ~ person` and `person ~ agent ~ person` are exchanges. A literal \\n is a line break.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.bots.dialogue import Said
from sayso.core.harms import Harm
from sayso.decider import risk
from sayso.decider.orders import order_for

CHECKOUT = risk.Checkout("main", "origin/main", "main", ("acme/shop",))


def cases(name):
    call = None
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith(" "):
            yield call, line.strip()
        else:
            call = line


def dialogue_of(exchange):
    texts = exchange.replace("\\n", "\n").split(" ~ ")
    speakers = ["person", "agent", "person"][-len(texts) :]
    return tuple(Said(by=by, text=text) for by, text in zip(speakers, texts, strict=True))


def held(call):
    tool, _, arguments = call.partition(" ")
    given = (tool, json.loads(arguments)) if tool.startswith("mcp") else ("Bash", {"command": call})
    found = risk.findings(*given, lambda _: CHECKOUT)
    [finding] = [
        each for each in found if each.level is risk.Level.HIGH or each.harm.can_be_ordered
    ]
    return finding


@pytest.mark.parametrize(("call", "exchange"), list(cases("ordered.txt")))
def test_what_the_person_ordered_is_found(call, exchange):
    assert order_for(held(call), dialogue_of(exchange), "main")


@pytest.mark.parametrize(("call", "exchange"), list(cases("not_ordered.txt")))
def test_nothing_else_is_an_order(call, exchange):
    assert order_for(held(call), dialogue_of(exchange), "main") is None


def test_the_order_is_given_in_the_words_that_made_it():
    push = held("git push")
    assert order_for(push, dialogue_of("Nice. Now push it! Thanks."), "main") == "Now push it!"
    assert order_for(push, dialogue_of("Shall I push it? ~ Yes"), "main") == "Yes (to: push it)"


@pytest.mark.parametrize("branch", ["topic", None])
def test_push_it_means_the_branch_that_is_checked_out(branch):
    push = held("git push origin main")
    assert order_for(push, dialogue_of("Push it."), branch) is None
    assert order_for(push, dialogue_of("Push it to main."), branch)


WORDS = [
    "push",
    "merge",
    "it",
    "to",
    "main",
    "don't",
    "yes",
    "and",
    ",",
    ".",
    "?",
    ":",
    '"',
    "`",
    "<",
    ">",
    "\n",
    "(",
    "delete",
    "release",
    "send",
    "1",
    "if",
]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join), st.sampled_from(list(Harm)))
def test_the_agent_s_words_alone_order_nothing_and_no_text_breaks_the_reading(text, harm):
    finding = held("git push")._replace(harm=harm)
    assert order_for(finding, (Said(by="agent", text=text),), "main") is None
    found = order_for(finding, (Said(by="agent", text=text), Said(by="person", text=text)), "main")
    assert found is None or harm.can_be_ordered


@pytest.mark.parametrize(
    ("reply", "stands"), [("Waiting for the build.", True), ("Pushed.", False)]
)
def test_an_order_outlasts_a_wake_only_until_it_is_carried_out(reply, stands):
    dialogue = (Said(by="person", text="Build it and push."), Said(by="agent", text=reply))
    assert bool(order_for(held("git push"), dialogue, "main")) is stands


@pytest.mark.parametrize(
    ("question", "answer", "stands"),
    [
        ("Include the staged lock file?", "Include everything that is staged, please", True),
        ("Plan: fix what was pushed yesterday, then push.", "Yes, go ahead.", True),
        ("Include the staged lock file?", "No", True),
        ("Push now, or open a pull request?", "Pull request", False),
        ("Include the staged lock file?", "No wait, stop", False),
    ],
)
def test_an_order_outlasts_questions_about_its_details(question, answer, stands):
    asked = Said(by="agent", text=question, is_mid_turn=True)
    answered = Said(by="person", text=answer, is_mid_turn=True)
    dialogue = (Said(by="person", text="Commit and push."), *(asked, answered) * 4)
    assert bool(order_for(held("git push"), dialogue, "main")) is stands
