"""Routes for a turn's start."""

from sayso.hub.api.routing import Routes

routes = Routes()
