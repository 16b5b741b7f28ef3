"""The two jobs that judge a message as a whole: whether it is new work, and how much work."""

from typing import Any

from sayso.decider.contract import Case, Flagging
from sayso.decider.jobs.conversation import trimmed
from sayso.decider.wire import ONLY, Questions, choice, yes_or_no


class SteerSplit(Flagging):
    name = "steerSplit"
    title = "Queue separate requests"
    does = "Runs a message to a busy bot as its own turn when it is about something else."
    reads = "the running task and the new message"
    on_by_default = False
    budget = 0.8
    threshold = 0.8
    required = {"running_task": str, "new_message": str}
    acts_on = "yes"
    results = ("separate", "same")

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        return trimmed(state)

    def questions(self, case: Case) -> Questions:
        question = yes_or_no(
            "An AI agent is busy with the running task when the new message arrives. "
            "Is that a separate request?",
            yes="It asks for other work, which makes sense alone and can wait for its own turn.",
            no="It corrects, narrows, adds to, stops or asks about the running task.",
        )
        return {ONLY: question}


class ModelRouting(Flagging):
    name = "modelRouting"
    title = "Use a lighter model"
    does = "Runs an easy turn on the lighter model that the bot named."
    reads = "the message and the last few before it"
    on_by_default = False
    budget = 1.0
    threshold = 0.8
    required = {"message": str}
    optional = {"recent_messages": list}
    acts_on = "light"
    results = ("light", "usual")

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        return trimmed(state)

    def questions(self, case: Case) -> Questions:
        instructions = (
            "How much work does this message ask of an AI agent? Judge the work and not the "
            "length: a short go-ahead weighs as much as what the recent messages proposed."
        )
        weights = {
            "light": "A quick fact, small talk, or one small and obvious change.",
            "moderate": "Ordinary work of several steps.",
            "heavy": "Long, subtle or far-reaching work: design, hard debugging, deep analysis.",
        }
        return {ONLY: choice(instructions, weights)}
