"""Showing Claude Code's tool calls, its own questions and its plans."""

from sayso.agents import display, own_questions
from sayso.agents.agent import CallDisplay
from sayso.agents.diffs import FileReader
from sayso.core.actions import ToolCall
from sayso.core.questions import Option, Question
from sayso.core.text import storable

PLAN = Question(
    id="approve",
    prompt="Go ahead with this plan?",
    options=(
        Option(value="yes", label="Yes", starts="Work begins, and each edit is asked"),
        Option(value="acceptEdits", label="Yes, and accept edits", starts="Edits are not asked"),
        Option(value="no", label="No", starts="Planning goes on, with your note"),
    ),
)


def show(call: ToolCall, folder: str, read_file: FileReader) -> CallDisplay:
    match call.tool, call.input:
        case "ExitPlanMode", {"plan": str(plan)}:
            return CallDisplay("Approve a plan", review=storable(plan), questions=(PLAN,))
        case "AskUserQuestion", dict(asked):
            if shown := own_questions.show(asked, multiple="multiSelect"):
                return shown
    return display.call_or_edit(call, folder, read_file)
