"""Which rules decide a call."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sayso.core.permits import kinds, prefixes
from sayso.core.permits.bounds import NO_PROJECT, Bounds, normal_path
from sayso.core.permits.rules import EDIT, RETRY, Effect, Permission, Rule, Tier, command_of


def denying(rules: Sequence[Rule], key: str) -> Rule | None:
    """A rule that denies the call, or any part of it."""
    denials = [rule for rule in rules if rule.effect is Effect.DENY]
    if exact := _with_key(denials, key):
        return exact
    if not denials or (command := command_of(key)) is None:
        return None
    return denying_any(denials, prefixes.all_parts(command))


def denying_any(rules: Sequence[Rule], commands: Iterable[Sequence[str]]) -> Rule | None:
    """A rule that denies one of these simple commands, each given as its words."""
    patterns = _patterns([rule for rule in rules if rule.effect is Effect.DENY])
    denied = (rule for words in commands for rule, pattern in patterns if pattern.occurs_in(words))
    return next(denied, None) if patterns else None


def allowing(
    rules: Sequence[Rule],
    permission: Permission,
    bounds: Bounds = NO_PROJECT,
    by_kind: Callable[[Sequence[str]], list[Rule]] = lambda _: [],
) -> list[Rule]:
    """The rules that together allow all of the call; none if the person has to be asked.

    `by_kind` gives the rules for a simple command that no prefix covers.
    """
    key = permission.key
    if permission.tier is Tier.HIGH or key.startswith((kinds.KIND, RETRY)) or denying(rules, key):
        return []
    grants = [rule for rule in rules if rule.effect is Effect.ALLOW]
    if exact := _with_key(grants, key):
        return [exact]
    if is_edit_within(key, bounds):
        return allowing_kinds(grants, [kinds.EDITS])
    if not grants or (command := command_of(key)) is None:
        return []
    patterns = _patterns([rule for rule in grants if not rule.false_alarm])
    used: dict[str, Rule] = {}
    for words in prefixes.plain_parts(command) or ():
        covering = [rule for rule, pattern in patterns if pattern.covers(words, bounds)]
        if not (found := covering[:1] or by_kind(words)):
            return []
        used |= {rule.id: rule for rule in found}
    return list(used.values())


def allowing_kinds(rules: Sequence[Rule], wanted: Iterable[str | None]) -> list[Rule]:
    """The rules that allow each of these kinds; none unless all of them are allowed."""
    grants = {rule.key: rule for rule in rules if rule.effect is Effect.ALLOW}
    needed = dict.fromkeys(wanted)
    found = [grants[kind] for kind in needed if kind in grants]
    return found if len(found) == len(needed) else []


def is_edit_within(key: str, bounds: Bounds) -> bool:
    """Whether "all edits in this project" would cover the key."""
    return key.startswith(EDIT) and bool(bounds.project) and bounds.holds(key.removeprefix(EDIT))


def excusing(rules: Sequence[Rule], key: str) -> Rule | None:
    """The rule by which the person called the risk check's hold on this very command false."""
    return next((rule for rule in rules if rule.false_alarm and rule.key == key), None)


def _with_key(rules: Sequence[Rule], key: str) -> Rule | None:
    wanted = _comparable(key)
    return next((rule for rule in rules if _comparable(rule.key) == wanted), None)


def _comparable(key: str) -> str:
    return EDIT + normal_path(key.removeprefix(EDIT)) if key.startswith(EDIT) else key


def _patterns(rules: Sequence[Rule]) -> list[tuple[Rule, prefixes.Pattern]]:
    return [(rule, found) for rule in rules if (found := _pattern(rule.key, rule.is_prefix))]


@lru_cache(maxsize=4_096)
def _pattern(key: str, is_prefix: bool) -> prefixes.Pattern | None:
    command = command_of(key)
    return None if command is None else prefixes.pattern_of(command, is_prefix=is_prefix)
