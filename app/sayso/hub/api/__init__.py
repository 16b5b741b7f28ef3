"""The HTTP API."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Route

from sayso.hub.api.errors import on_error
from sayso.hub.api.middleware import EndpointMiddleware
from sayso.hub.api.origins import Hosts, RefuseWebPages
from sayso.hub.api.routes import (
    actions,
    activity,
    calls,
    channels,
    clicks,
    copies,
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
from sayso.hub.api.routing import ApiState
from sayso.hub.hub import Hub

ENDPOINTS = [
    endpoint
    for module in (
        hooks,
        requests,
        notices,
        feed,
        activity,
        runs,
        calls,
        model,
        rules,
        copies,
        actions,
        wakes,
        replies,
        channels,
        roster,
        messages,
        notes,
        turns,
        clicks,
        operations,
    )
    for endpoint in module.routes.endpoints
]


def create_app(hub: Hub, state: ApiState, hosts: Hosts) -> Starlette:
    app = Starlette(
        routes=[
            Route(each.path, EndpointMiddleware(hub, state, each), methods=[each.method])
            for each in ENDPOINTS
        ],
        middleware=[Middleware(RefuseWebPages, hosts)],
        exception_handlers=dict.fromkeys((HTTPException, Exception), on_error),
    )
    app.router.redirect_slashes = False
    return app
