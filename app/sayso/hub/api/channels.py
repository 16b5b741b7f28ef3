"""Routes for the phone channels."""

from sayso.hub.api.routing import Routes

routes = Routes()
