"""Reading what `plugin.js` sends.

That is one of OpenCode's events as it came, or a handler's `input` and `output` under the
handler's name as `type`. The plugin adds what only it remembers: the `directory`, a subagent's
`root` session, the `call` that a prompt is for, and a turn's `reply`.
"""

from collections.abc import Mapping

from sayso.agents import events, patches
from sayso.agents.agent import Payload, is_marked
from sayso.agents.claude_format.tools import renamed
from sayso.agents.fields import name_in, number_in, object_in, objects_in, text_in
from sayso.core.actions import ToolCall, as_text
from sayso.core.agents import harmless_tools
from sayso.core.text import one_line

# They read, or only arrange the conversation. webfetch is not one: a URL can carry data away.
_READ_ONLY = {
    *harmless_tools("sayso_"),
    *("read", "glob", "grep", "list", "lsp", "websearch", "skill", "task", "invalid"),
    *("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
    *("todowrite", "todoread", "question", "plan_enter", "plan_exit"),
}
_EDITING_TOOLS = ("edit", "write", "apply_patch")  # All ask for the permission `edit`.
# As the other agents name them, which is what rules go by.
_COMMON_NAMES = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "replaceAll": "replace_all",
}


def read(payload: Payload, environment: Mapping[str, str]) -> events.HookEvent | None:
    fields = object_in(payload, "properties") or object_in(payload, "input")
    session, root = name_in(fields, "sessionID"), name_in(payload, "root")
    if session and (what := _happening(payload, fields, session if root else None)):
        return events.HookEvent(root or session, text_in(payload, "directory"), what)
    return None


def read_idle(payload: Payload, environment: Mapping[str, str]) -> events.HookEvent | None:
    run = name_in(object_in(payload, "properties"), "sessionID")
    return events.HookEvent(run, text_in(payload, "directory"), events.Idling()) if run else None


def _happening(payload: Payload, fields: Payload, subagent: str | None) -> events.Happening | None:
    output = object_in(payload, "output")
    match payload.get("type") or _handler_of(fields, output):
        case "session.created" if subagent:
            return events.SubagentStarted(subagent, name_in(object_in(fields, "info"), "agent"))
        case "session.created":
            return events.RunStarted()
        case "chat.message" if not subagent:
            typed = (part for part in objects_in(output, "parts") if not part.get("synthetic"))
            prompt = "\n".join(filter(None, (text_in(part, "text") for part in typed)))
            return events.TurnStarted(prompt, continues=is_marked(prompt))
        case "tool.execute.before" if call := _call(fields, output.get("args"), subagent):
            return events.CallProposed(call, _only_reads(call), can_prompt=False)
        case "permission.asked" if call := _permitted(fields, object_in(payload, "call"), subagent):
            return events.PermissionAsked(call, _only_reads(call))
        case "question.asked":
            questions = {"questions": fields.get("questions")}
            call = ToolCall("question", questions, name_in(fields, "id"), subagent)
            return events.PermissionAsked(call, only_reads=True)
        case "tool.execute.after" if call := _call(fields, fields.get("args"), subagent):
            return events.CallsEnded((_result(call, output),))
        case "message.part.updated":  # The only word of a call that failed or was refused.
            state = object_in(part := object_in(fields, "part"), "state")
            if "error" in state and (call := _call(part, state.get("input"), subagent)):
                return events.CallsEnded(
                    (events.CallResult(call, state["error"], False, failed=True),)
                )
        case "session.idle" | "session.error" | "session.deleted" if subagent:
            return events.SubagentEnded(subagent)
        case "session.idle":
            can_go_on = not payload.get("headless")
            return events.TurnEnded(text_in(payload, "reply"), can_go_on=can_go_on)
        case "session.error":
            return _broken_off(object_in(fields, "error"))
        case "session.deleted" | "dispose":
            return events.RunEnded()
    return None


def _handler_of(given: Payload, output: Payload) -> str | None:
    """A handler's arguments as OpenCode gives them do not name it, but their shape does."""
    if "tool" in given:
        return "tool.execute.before" if "args" in output else "tool.execute.after"
    return "chat.message" if "parts" in output else None


def _call(source: Payload, arguments: object, subagent: str | None) -> ToolCall | None:
    if not (tool := name_in(source, "tool")):
        return None
    match tool, arguments:
        case "apply_patch", {"patchText": str(patch)}:
            arguments = patches.as_input(patch)
        case (("read" | "write" | "edit"), dict(given)):
            arguments = renamed(given, _COMMON_NAMES)
    return ToolCall(tool, arguments, name_in(source, "callID"), subagent)


def _permitted(asked: Payload, proposed: Payload, subagent: str | None) -> ToolCall | None:
    """The call itself; or, if it asks for more, such as to leave the project, that request."""
    if not (permission := name_in(asked, "permission")):
        return None
    call = _call(proposed, proposed.get("args"), subagent)
    if call and permission == ("edit" if call.tool in _EDITING_TOOLS else call.tool):
        return call
    details = {"patterns": asked.get("patterns"), **object_in(asked, "metadata")}
    details |= {"for": {call.tool: call.input}} if call else {}
    if permission == "external_directory":  # So that a rule for one folder opens no other.
        permission = one_line(f"{permission} {as_text(asked.get('patterns'))}", 2_000)
    return ToolCall(permission, details, name_in(asked, "id"), subagent)


def _only_reads(call: ToolCall) -> bool:
    return call.tool in _READ_ONLY


def _result(call: ToolCall, output: Payload) -> events.CallResult:
    result, known = output.get("output", output.get("content")), object_in(output, "metadata")
    exit_code = number_in(known, "exit")
    hits = number_in(known, "matches" if "matches" in known else "count")  # Of grep, and of glob.
    return events.CallResult(
        call, result, ran=True, failed=bool(exit_code), exit_code=exit_code, hits=hits
    )


def _broken_off(error: Payload) -> events.Happening:
    if error.get("name") == "MessageAbortedError":
        return events.Interrupted()
    why = text_in(object_in(error, "data"), "message") or text_in(error, "name")
    return events.TurnEnded(why, failed=True)
