"""Finding the allow rules that answer a prompt, rules by kind among them."""

import shlex
from collections.abc import Sequence

from sayso.core.actions import ToolCall
from sayso.core.permits import rulings
from sayso.core.permits.bounds import Bounds, excess
from sayso.core.permits.kinds import KIND, kind_of
from sayso.core.permits.rules import Permission, Rule, Tier
from sayso.decider import risk
from sayso.decider.risk.actions import FileUse
from sayso.decider.risk.reader import read_call


def grants_for(
    rules: Sequence[Rule],
    call: ToolCall,
    permission: Permission,
    bounds: Bounds,
    branch: str | None,
) -> list[Rule]:
    """The rules that together allow all of the call; none if the person has to be asked."""

    def by_kind(tool: str, tool_input: object) -> list[Rule]:
        actions = list(read_call(tool, tool_input, with_wrappers=True))
        if sum(not isinstance(action, FileUse) for action in actions) != 1:
            return []  # A wrapper or a script may do more than the kind says.
        found = risk.judge_actions(actions, lambda _: risk.Checkout(branch))
        kinds = [kind_of(each.harm, each.target) for each in found if each.level > risk.Level.LOW]
        return rulings.allowing_kinds(rules, kinds)

    def for_part(words: Sequence[str]) -> list[Rule]:
        named = 1 if words[0] == "git" else 2  # The program, and its subcommand or target.
        is_plain = excess(words, named, bounds) is None
        return by_kind("Bash", {"command": shlex.join(words)}) if is_plain else []

    if not any(rule.key.startswith(KIND) for rule in rules):
        return rulings.allowing(rules, permission, bounds)
    grants = rulings.allowing(rules, permission, bounds, for_part)
    is_a_tool = permission.key == f"tool:{call.tool}" and permission.tier is not Tier.HIGH
    return grants or (by_kind(call.tool, call.input) if is_a_tool else [])
