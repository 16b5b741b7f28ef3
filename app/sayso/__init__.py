"""Sayso: get a person's decision.

Names load on first use, because the hook imports this package before every tool call.
"""

TYPE_CHECKING = False  # Type checkers honour the name, and `typing` is slow to import.
if TYPE_CHECKING:
    from sayso.client.actions import Summary
    from sayso.client.adapters.checks import Denied
    from sayso.client.adapters.functions import guard
    from sayso.client.async_client import AsyncClient, AsyncPending, Clearance
    from sayso.client.drafts import File, review
    from sayso.client.person import reply
    from sayso.client.places import Place
    from sayso.client.results import Result
    from sayso.client.sync_client import Client, Pending, ask, notify
    from sayso.core.bots.messages import Message
    from sayso.core.bots.rooms import Room
    from sayso.core.errors import HubUnreachable, InvalidInput, SaysoError
    from sayso.core.evidence import Output, Spend
    from sayso.core.permits.queue import QueuedAction
    from sayso.core.questions import Option, Question
    from sayso.core.recall.turns import Tool
    from sayso.core.replies import Acknowledgement
    from sayso.core.wakes import ClaimedWake, TaskContext, Wake

__all__ = [
    "Acknowledgement",
    "AsyncClient",
    "AsyncPending",
    "ClaimedWake",
    "Clearance",
    "Client",
    "Denied",
    "File",
    "HubUnreachable",
    "InvalidInput",
    "Message",
    "Option",
    "Output",
    "Pending",
    "Place",
    "Question",
    "QueuedAction",
    "Result",
    "Room",
    "SaysoError",
    "Spend",
    "Summary",
    "TaskContext",
    "Tool",
    "Wake",
    "ask",
    "guard",
    "notify",
    "reply",
    "review",
]

_HOMES = {
    "client.actions": ("Summary",),
    "client.adapters.checks": ("Denied",),
    "client.adapters.functions": ("guard",),
    "client.async_client": ("AsyncClient", "AsyncPending", "Clearance"),
    "client.sync_client": ("Client", "Pending", "ask", "notify"),
    "client.drafts": ("File", "review"),
    "client.person": ("reply",),
    "client.places": ("Place",),
    "client.results": ("Result",),
    "core.errors": ("HubUnreachable", "InvalidInput", "SaysoError"),
    "core.evidence": ("Output", "Spend"),
    "core.bots.messages": ("Message",),
    "core.questions": ("Option", "Question"),
    "core.permits.queue": ("QueuedAction",),
    "core.replies": ("Acknowledgement",),
    "core.bots.rooms": ("Room",),
    "core.recall.turns": ("Tool",),
    "core.wakes": ("ClaimedWake", "TaskContext", "Wake"),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"sayso.{module}"), name)
    raise AttributeError(f"module 'sayso' has no attribute {name!r}")
