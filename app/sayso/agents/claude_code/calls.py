"""Showing Claude Code's tool calls, its own questions and its plans."""

import os

from sayso.agents import showing
from sayso.agents.agent import Payload, Shown
from sayso.agents.diffs import FileReader
from sayso.agents.fields import objects_in, text_in
from sayso.core.actions import ToolCall
from sayso.core.questions import Option, Question
from sayso.core.text import clip, one_line, storable

_MOST_INSERTED = 2**22  # Beyond this, an edit is shown once, without its surroundings.

PLAN = Question(
    id="approve",
    prompt="Go ahead with this plan?",
    options=(
        Option(value="yes", label="Yes", starts="Work begins, and each edit is asked"),
        Option(value="acceptEdits", label="Yes, and accept edits", starts="Edits are not asked"),
        Option(value="no", label="No", starts="Planning goes on, with your note"),
    ),
)


def show(call: ToolCall, folder: str, read_file: FileReader) -> Shown:
    match call.tool, call.input:
        case "Write", {"file_path": str(path), "content": str(content)}:
            before = read_file(os.path.join(folder, path))
            title = "Create a file" if before == "" else "Write over a file"
            shown = ("file_path", "content")
            return showing.file_edit(call, folder, title, path, before or "", content, *shown)
        case "Edit", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            everywhere = bool(call.input.get("replace_all"))
            covered = ["file_path", "old_string", "new_string"] + ["replace_all"] * (not everywhere)
            whole = read_file(os.path.join(folder, path)) or ""
            times = whole.count(old) if everywhere else old in whole
            if old and times and times * len(new) <= _MOST_INSERTED:
                old, new = whole, whole.replace(old, new, times)
            return showing.file_edit(call, folder, "Edit a file", path, old, new, *covered)
        case "ExitPlanMode", {"plan": str(plan)}:
            return Shown("Approve a plan", review=storable(plan), questions=(PLAN,))
        case "AskUserQuestion", {"questions": [_, *_]}:
            try:
                return _show_questions(call.input)
            except ValueError:
                pass  # Questions of a shape not known here are still shown, as any call is.
    return showing.any_call(call, folder)


def question_id(position: int) -> str:
    return f"q{position + 1}"


def _show_questions(arguments: Payload) -> Shown:
    questions = tuple(
        Question(
            id=question_id(position),
            prompt=clip(text_in(asked, "question"), 2_000),
            options=tuple(
                Option(
                    value=text_in(option, "label"),
                    starts=one_line(text_in(option, "description"), 2_000) or None,
                )
                for option in objects_in(asked, "options")
            ),
            multiple=asked.get("multiSelect") is True,
            other=True,
        )
        for position, asked in enumerate(objects_in(arguments, "questions"))
    )
    if not questions:
        raise ValueError("there are no questions")
    title = questions[0].prompt if len(questions) == 1 else None
    return Shown(title or f"{len(questions)} questions", questions=questions)
