"""The Claude Agent SDK: its permission prompts and questions, answered in Sayso."""

from dataclasses import replace
from typing import Any, Unpack, cast

from claude_agent_sdk import (
    ClaudeAgentOptions,
    HookContext,
    HookInput,
    HookJSONOutput,
    HookMatcher,
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    PreToolUseHookInput,
    ToolPermissionContext,
)

from sayso.client.adapters.checks import Checks, Options, why_not
from sayso.client.notes import project_named
from sayso.core.actions import ToolCall
from sayso.core.errors import SaysoError
from sayso.core.permits.permissions import permission_for
from sayso.core.permits.rules import Tier
from sayso.core.text import one_line

# Claude runs a call whose hook has timed out, so the request must always end first. Its timers
# overflow past 24 days, and `on_failure` covers a request that lasts even longer.
_HOOK_SECONDS = 24 * 86_400
_QUESTIONS = "AskUserQuestion"


def with_sayso(
    claude: ClaudeAgentOptions | None = None, **options: Unpack[Options]
) -> ClaudeAgentOptions:
    """Return a copy of `claude` in which the rules and the risk check see every tool call.

    Claude's permission prompts and questions are asked in Sayso, unless `claude` has a
    `can_use_tool`. For `options`, see `Options`.
    """
    claude = claude or ClaudeAgentOptions()
    gate = _Gate(Checks(**options), str(claude.cwd) if claude.cwd else None)
    hooks = dict(claude.hooks or {})
    ours = HookMatcher(hooks=[gate.before_call], timeout=_HOOK_SECONDS, on_failure="block")
    hooks["PreToolUse"] = [*hooks.get("PreToolUse", ()), ours]
    never_prompts = claude.permission_mode == "bypassPermissions"
    if claude.can_use_tool or claude.permission_prompt_tool_name or never_prompts:
        return replace(claude, hooks=hooks)
    return replace(claude, hooks=hooks, can_use_tool=gate.on_prompt)


class _Gate:
    def __init__(self, checks: Checks, folder: str | None) -> None:
        self._checks = checks
        self._folder = folder
        self._allowed: dict[str, object] = {}  # Inputs by call id, so that none is asked twice.

    async def before_call(
        self, event: HookInput, call_id: str | None, context: HookContext
    ) -> HookJSONOutput:
        """It never says "allow", which would overrule the program's own `can_use_tool`."""
        call = cast(PreToolUseHookInput, event)
        ruling = await self._checks.check(call["tool_name"], call["tool_input"], folder=call["cwd"])
        if ruling and ruling.was_asked:
            self._allowed[call["tool_use_id"]] = call["tool_input"]
        if ruling:
            return {}
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": ruling.refusal,
            }
        }

    async def on_prompt(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        if tool == _QUESTIONS:
            return await self._ask(arguments)
        if self._allowed.pop(context.tool_use_id or "", None) != arguments:
            # A call that asks to leave its sandbox is beyond any allow rule.
            tier = Tier.MEDIUM if permission_for(ToolCall(tool, arguments), "", None) else Tier.HIGH
            if not (ruling := await self._checks.check(tool, arguments, tier, folder=self._folder)):
                return PermissionResultDeny(message=ruling.refusal)
        # Claude ignores a yes to its plan unless the plan comes back with it.
        return PermissionResultAllow(updated_input=arguments)

    async def _ask(self, arguments: dict[str, Any]) -> PermissionResult:
        asked = {f"q{nth}": each for nth, each in enumerate(arguments["questions"], start=1)}
        questions = [_question(key, each) for key, each in asked.items()]
        title = questions[0]["prompt"] if len(questions) == 1 else f"{len(questions)} questions"
        try:
            project = project_named(self._folder)
            result = await self._checks.ask(title, questions=questions, project=project)
        except SaysoError as error:
            return PermissionResultDeny(message=f"The person could not be asked: {error}.")
        if not result:
            return PermissionResultDeny(message=why_not(result))
        answers = {each["question"]: ", ".join(result[key]) for key, each in asked.items()}
        return PermissionResultAllow(updated_input=arguments | {"answers": answers})


def _question(key: str, asked: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": key,
        "prompt": one_line(asked["question"], 2_000),
        "options": [
            {"value": each["label"], "starts": one_line(each.get("description", ""), 2_000) or None}
            for each in asked["options"]
        ],
        "multiple": asked.get("multiSelect") is True,
        "other": True,
    }
