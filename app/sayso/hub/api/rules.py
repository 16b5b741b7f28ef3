"""Routes for rules."""

from sayso.hub.api.routing import Routes

routes = Routes()
