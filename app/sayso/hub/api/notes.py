"""Routes for notes."""

from sayso.hub.api.routing import Routes

routes = Routes()
