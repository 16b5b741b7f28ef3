"""Routes for operators."""

from asyncio import to_thread
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import Response

from sayso.core.callers import Role
from sayso.hub.api.routing import ANYONE, RequestContext, Routes
from sayso.system.threads import in_daemon_thread

routes = Routes()


@routes.add("GET", "/health", ANYONE)
async def health(context: RequestContext) -> dict[str, str]:
    """Answers once the hub is ready, and for as long as its database can store things."""
    await in_daemon_thread(context.hub.ledger.check)
    # A read like any other, and also how `sayso token` gets word to a hub on SQLite.
    await context.state.admission.review()
    return {"status": "ok"}


@routes.add("GET", "/metrics", (Role.APPROVER, Role.RELAY))
async def get_metrics(context: RequestContext) -> Response:
    """This process's metrics, in Prometheus's text format."""
    return Response(
        await to_thread(context.state.metrics.exposition), media_type=CONTENT_TYPE_LATEST
    )


@routes.add("GET", "/openapi.json", ANYONE)
async def get_openapi(context: RequestContext) -> dict[str, Any]:
    """This document."""
    from sayso.hub.api.openapi import document  # Late: it needs every route, this one included.

    return await to_thread(document)
