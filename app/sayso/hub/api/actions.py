"""Routes for queued actions."""

from sayso.hub.api.routing import Routes

routes = Routes()
