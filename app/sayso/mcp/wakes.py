"""The tools that set wakes. Their docstrings are what the model reads."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from sayso.core.wakes import Wake
from sayso.mcp.calls import Call, client_of, identity, patiently

Task = Annotated[
    str | None,
    Field(description="Leave it out for this conversation. Else another task of your own."),
]

_TOLD = {"task", "at", "notes", "status", "attempt", "max_attempts", "deadline"}


async def set_wake(
    call: Call,
    at: Annotated[str, Field(description='Such as "in 20m", "15:30", or ISO 8601.')],
    notes: Annotated[str, Field(description="What to check or do then; you are given these.")],
    task: Task = None,
    max_attempts: Annotated[
        int | None, Field(description="The most wakes for this task in all. Cannot be raised.")
    ] = None,
    deadline: Annotated[
        str | None, Field(description="A time after which it gets none. Cannot be put off.")
    ] = None,
) -> dict[str, Any]:
    """Have yourself woken later, once, to carry on with this task. Then end your turn.

    Use it instead of sleeping or polling while you wait for something slow, such as CI, a deploy
    or a rate limit. It replaces the task's earlier wake. The person sees that you are waiting.
    """
    setting = client_of(call).wakes.set(
        at, notes, task=task, max_attempts=max_attempts, deadline=deadline, **identity(call)
    )
    return _told(await patiently(call, setting))


async def clear_wake(call: Call, task: Task = None) -> str:
    """Clear the wake that you set, so that it never fires.

    Use it when what you were waiting for has happened, or no longer matters. You can set another.
    """
    cleared = await patiently(call, client_of(call).wakes.clear(task, **identity(call)))
    return "The wake is cleared." if cleared else "There was no wake."


async def task_context(call: Call, task: Task = None) -> dict[str, Any]:
    """Read the task's scheduled wake and the notes of those that have already fired.

    Use it after waking, to see what you tried before and how many attempts are left.
    """
    context = await patiently(call, client_of(call).wakes.context(task, **identity(call)))
    return context.model_dump(mode="json", exclude={"person", "scheduled", "consumed"}) | {
        "scheduled": context.scheduled and _told(context.scheduled),
        "consumed": list(map(_told, context.consumed)),
    }


async def finish_task(
    call: Call, task: Annotated[str, Field(description="The name that you gave it.")]
) -> str:
    """Finish a task that you named, for good: its wake never fires, and it takes no other.

    This conversation needs no finishing. To stop waiting in it, use `clear_wake`.
    """
    await patiently(call, client_of(call).wakes.finish(task, **identity(call)))
    return "The task is finished."


def _told(wake: Wake) -> dict[str, Any]:
    return wake.model_dump(mode="json", include=_TOLD)


TOOLS: tuple[Callable[..., object], ...] = (set_wake, clear_wake, task_context, finish_task)
