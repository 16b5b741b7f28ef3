"""The tools that ask and tell. Their docstrings are what the model reads."""

import os
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from sayso.client.results import Result
from sayso.core.requests import Status
from sayso.mcp.calls import Call, client_of, identity, patiently

Title = Annotated[str, Field(description="One line that says what you need.")]
Review = Annotated[
    str | None, Field(description="Markdown with all that they need; they cannot see this chat.")
]
Timeout = Annotated[str | float, Field(description="How long to wait: 10m, 2h, or seconds.")]

_ADVICE = {
    Status.EXPIRED: "The person did not answer in time. That is not a yes.",
    Status.WITHDRAWN: "The request was taken back before the person answered.",
}


class Choice(BaseModel):
    value: str
    starts: str | None = Field(None, description="What choosing it sets going.")


class Asked(BaseModel):
    id: str = Field(description="A short name; the answer comes back under it.")
    prompt: str
    type: Literal["choice", "pick", "score", "text"] = Field(
        "choice",
        description="choice: a few options. pick: a long, searchable list. "
        "score: options are levels, lowest first. text: free text, with no options.",
    )
    options: list[str | Choice] = []
    multiple: bool = Field(False, description="Whether several options may be chosen.")
    other: bool = Field(False, description="Whether a choice also takes an answer of their own.")


async def ask_person(
    call: Call,
    title: Title,
    review: Review = None,
    questions: list[Asked] | None = None,
    files: Annotated[list[str], Field(description="Paths of files to show as evidence.")] = [],  # noqa: B006
    timeout: Timeout = "10m",
) -> dict[str, Any]:
    """Ask the person for a decision, and wait for it.

    Use it before a step that is costly or cannot be undone, or when the task leaves open a choice
    that is theirs. Do not use it for what you can find out yourself. With no questions they
    allow or deny; `approved` says which.
    """
    asked = [question.model_dump() for question in questions] if questions else None
    paths = [os.path.expanduser(file) for file in files]  # noqa: ASYNC240
    asking = client_of(call).ask(
        title, review=review, questions=asked, files=paths, timeout=timeout, **identity(call)
    )
    return _told(await patiently(call, asking))


async def request_help(
    call: Call, title: Title, review: Review = None, timeout: Timeout = "10m"
) -> dict[str, Any]:
    """Ask the person to do something that you cannot, and wait until they have.

    Use it for signing in, a captcha, a hardware key or granting access. Give the exact steps in
    `review`. `approved` is true once they have done it.
    """
    asking = client_of(call).ask_help(title, review=review, timeout=timeout, **identity(call))
    return _told(await patiently(call, asking))


async def request_secret(
    call: Call,
    title: Title,
    file: Annotated[str, Field(description="A new file, outside version control, to put it in.")],
    review: Review = None,
    timeout: Timeout = "10m",
) -> dict[str, Any]:
    """Ask the person for a password, key or token. Never ask for one in the conversation.

    It is written to an owner-only file and never shown to you. Pass the file to the program that
    needs it, and do not print or read it.
    """
    asking = client_of(call).ask_secret(
        title, file=file, review=review, timeout=timeout, **identity(call)
    )
    result = await patiently(call, asking)
    return _told(result) | ({"written_to": file} if result else {})


async def notify_person(
    call: Call,
    body: Annotated[str, Field(description="What happened, the main thing first.")],
    kind: Literal["done", "delegation-settled", "failed", "stuck", "needs-attention"] = "done",
) -> str:
    """Tell the person something that needs no answer, without waiting.

    Use it for a result or a failure that they would want to know of before you finish. Do not
    use it for routine progress.
    """
    await patiently(call, client_of(call).notify(body, kind=kind, **identity(call)))
    return "The person has been told."


def _told(result: Result) -> dict[str, Any]:
    told = {"status": result.status, "approved": result.approved, "answers": result.answers}
    if result.decision is None:
        return told | {"advice": _ADVICE[result.status]}
    shown = {"by", "at", "via", "note", "declined", "positions"}
    return told | {"decision": result.decision.model_dump(mode="json", include=shown)}


TOOLS: tuple[Callable[..., object], ...] = (ask_person, request_help, request_secret, notify_person)
