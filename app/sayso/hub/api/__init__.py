"""The HTTP API."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware

from sayso.core.errors import SaysoError
from sayso.hub.api import (
    actions,
    calls,
    channels,
    feed,
    hooks,
    messages,
    model,
    notes,
    notices,
    operations,
    replies,
    requests,
    roster,
    rules,
    runs,
    turns,
    wakes,
)
from sayso.hub.api.errors import on_error
from sayso.hub.api.origins import Hosts, RefuseWebPages
from sayso.hub.hub import Hub

ENDPOINTS = [
    endpoint
    for module in (
        hooks,
        requests,
        notices,
        feed,
        runs,
        calls,
        model,
        rules,
        actions,
        wakes,
        replies,
        channels,
        roster,
        messages,
        notes,
        turns,
        operations,
    )
    for endpoint in module.routes.endpoints
]


def create_app(hub: Hub, hosts: Hosts) -> Starlette:
    app = Starlette(
        routes=[endpoint.bound_to(hub) for endpoint in ENDPOINTS],
        middleware=[Middleware(RefuseWebPages, hosts)],
        exception_handlers=dict.fromkeys((SaysoError, HTTPException, Exception), on_error),
    )
    app.router.redirect_slashes = False
    return app
