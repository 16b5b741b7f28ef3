"""Sayso: get a person's decision.

Names load on first use, because the hook imports this package before every tool call.
"""

TYPE_CHECKING = False  # Type checkers honour the name, and `typing` is slow to import.
if TYPE_CHECKING:
    from sayso.client.asking import AsyncClient, AsyncPending, Clearance
    from sayso.client.blocking import Client, Pending, ask, notify
    from sayso.client.drafts import File, review
    from sayso.client.results import Result
    from sayso.core.errors import HubUnreachable, InvalidInput, SaysoError
    from sayso.core.evidence import Output, Spend
    from sayso.core.questions import Option, Question

__all__ = [
    "AsyncClient",
    "AsyncPending",
    "Clearance",
    "Client",
    "File",
    "HubUnreachable",
    "InvalidInput",
    "Option",
    "Output",
    "Pending",
    "Question",
    "Result",
    "SaysoError",
    "Spend",
    "ask",
    "notify",
    "review",
]

_MODULES = (
    "core.errors",
    "core.evidence",
    "core.questions",
    "client.drafts",
    "client.results",
    "client.asking",
    "client.blocking",
)


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"sayso.{module}"), name, None):
                return found
    raise AttributeError(f"module 'sayso' has no attribute {name!r}")
