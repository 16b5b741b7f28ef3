import asyncio
import inspect

import pytest

import sayso
from tests.support.frameworks import NO, RISKY, add_rule, person


def shell(command):
    """Pretends to run a command."""
    return f"ran {command}"


async def awaited(command):
    return shell(command)


async def streamed(command):
    yield shell(command)


async def only_item(items):
    [item] = [each async for each in items]
    return item


@pytest.mark.parametrize(
    ("function", "finish"),
    [(shell, str), (awaited, asyncio.run), (streamed, lambda items: asyncio.run(only_item(items)))],
)
def test_a_harmless_call_runs_and_a_risky_one_only_on_a_yes(hub, function, finish):
    guarded = sayso.guard(function, name="shell", bot="ops")
    assert inspect.signature(guarded) == inspect.signature(function)
    with person(hub, NO, "yes", None) as asked:
        assert finish(guarded("ls")) == "ran ls"
        with pytest.raises(sayso.Denied, match="Their note: Open a pull request"):
            finish(guarded(RISKY))
        assert finish(guarded(command=RISKY)) == f"ran {RISKY}"
        with pytest.raises(sayso.Denied, match="did not answer"):
            finish(guarded(RISKY))
    shown = {(each["bot"], each["action"]["text"], each["risk"]["level"]) for each in asked}
    assert shown == {("ops", RISKY, "high")}


def test_rules_decide_by_a_permission_filled_in_from_the_arguments(hub):
    class Mailer:
        @sayso.guard(tier="medium", permission="email:{to}", hide=("phrase",))
        def greet(self, to, phrase, subject="Hello"):
            return phrase

    add_rule(hub, "allow", "email:team")
    add_rule(hub, "deny", "email:press")
    with person(hub, "yes") as asked:
        assert Mailer().greet("team", "hunter2") == Mailer().greet("bank", "hunter2") == "hunter2"
        with pytest.raises(sayso.Denied, match="rule against this"):
            Mailer().greet("press", "hunter2")
    assert asked[0]["permission"] == {"key": "email:bank", "tier": "medium"}
    assert "Hello" in str(asked)
    assert "hunter2" not in str(asked)


def test_a_high_tier_is_asked_despite_a_rule_and_also_where_a_loop_runs(hub):
    async def within_a_loop():
        return sayso.guard(shell, tier="high")("ls")

    add_rule(hub, "allow", "shell:ls")
    with person(hub, "yes"):
        assert asyncio.run(within_a_loop()) == "ran ls"


def test_with_no_hub_only_a_trivial_call_runs():
    assert sayso.guard(shell)("ls") == "ran ls"
    with pytest.raises(sayso.Denied, match="no Sayso hub"):
        sayso.guard(shell, tier="low")("ls")


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: sayso.guard("high"), "by name"),
        (lambda: sayso.guard(shell, tier="grave"), "no tier 'grave'"),
        (lambda: sayso.guard(shell, teir="high"), "unknown option 'teir'"),
        (lambda: sayso.guard(shell, hide=("token",)), "no argument 'token'"),
        (lambda: sayso.guard(shell, permission="run:{what}")("ls"), "cannot fill in 'what'"),
    ],
)
def test_a_bad_option_is_named(use, cause):
    with pytest.raises(sayso.InvalidInput, match=cause):
        use()
