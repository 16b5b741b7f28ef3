"""Routes for operators."""

from sayso.hub.api.routing import Routes

routes = Routes()
