"""Routes for replies in text."""

from sayso.hub.api.routing import Routes

routes = Routes()
