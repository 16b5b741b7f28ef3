"""Which rules decide a call."""

from collections.abc import Sequence
from functools import lru_cache

from sayso.core.permits import prefixes
from sayso.core.permits.rules import Effect, Permission, Rule, Tier, command_of


def denying(rules: Sequence[Rule], key: str) -> Rule | None:
    """A rule that denies the call, or any part of it."""
    denials = [rule for rule in rules if rule.effect is Effect.DENY]
    if exact := next((rule for rule in denials if rule.key == key), None):
        return exact
    if not denials or (command := command_of(key)) is None:
        return None
    parts = list(prefixes.all_parts(command))
    return next(
        (rule for rule, pattern in _patterns(denials) if any(map(pattern.occurs_in, parts))), None
    )


def allowing(rules: Sequence[Rule], permission: Permission) -> list[Rule]:
    """The rules that together allow all of the call; none if the person has to be asked."""
    key = permission.key
    if permission.tier is Tier.HIGH or denying(rules, key):
        return []
    grants = [rule for rule in rules if rule.effect is Effect.ALLOW]
    if exact := next((rule for rule in grants if rule.key == key), None):
        return [exact]
    if not grants or (command := command_of(key)) is None:
        return []
    patterns, used = _patterns([rule for rule in grants if not rule.false_alarm]), {}
    for words in prefixes.plain_parts(command) or ():
        rule = next((rule for rule, pattern in patterns if pattern.fits(words)), None)
        if rule is None:
            return []
        used[rule.id] = rule
    return list(used.values())


def excusing(rules: Sequence[Rule], key: str) -> Rule | None:
    """The rule by which the person called the risk check's hold on this very command false."""
    return next((rule for rule in rules if rule.false_alarm and rule.key == key), None)


def _patterns(rules: Sequence[Rule]) -> list[tuple[Rule, prefixes.Pattern]]:
    return [(rule, found) for rule in rules if (found := _pattern(rule.key, rule.is_prefix))]


@lru_cache(maxsize=4_096)
def _pattern(key: str, is_prefix: bool) -> prefixes.Pattern | None:
    command = command_of(key)
    return None if command is None else prefixes.pattern_of(command, is_prefix=is_prefix)
