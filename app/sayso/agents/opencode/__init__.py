"""OpenCode. It has no hooks, so `plugin.js` runs `sayso-hook` and carries out these replies."""

from sayso.agents import display, own_questions
from sayso.agents.agent import Agent, CallDisplay, Reply, marked
from sayso.agents.diffs import FileReader
from sayso.agents.events import CallProposed, CallResult, PermissionAsked
from sayso.agents.opencode import installer, payloads
from sayso.core.actions import ToolCall
from sayso.core.kinds import Kind
from sayso.core.requests import Request


class OpenCode(Agent):
    name = installer.NAME
    title = "OpenCode"
    program = "opencode"
    mcp_client = "opencode"
    first_step = "start `opencode` and send it a message"

    read = staticmethod(payloads.read)
    read_idle = staticmethod(payloads.read_idle)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def show(self, call: ToolCall, folder: str, read_file: FileReader) -> CallDisplay:
        match call.tool, call.input:
            case "question", dict() if shown := own_questions.show(call.input, multiple="multiple"):
                return shown
        return display.call_or_edit(call, folder, read_file)

    def allow(self, asked: CallProposed | PermissionAsked, request: Request | None) -> Reply:
        if request and request.kind is Kind.QUESTION:
            answered = own_questions.answers(asked.call.input, request)
            return {"answers": [values for _, values in answered]}
        return {"allow": True}

    def deny(self, asked: CallProposed | PermissionAsked, reason: str) -> Reply:
        return {"deny": reason}

    def tell(self, ended: CallResult, text: str) -> Reply:
        return {"say": text}

    def brief(self, text: str) -> Reply:
        return {"say": text}

    def keep_going(self, text: str) -> Reply:
        return {"say": marked(text)}

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, "run", f"--session={run}"]
