"""Routes for live runs."""

from sayso.hub.api.routing import Routes

routes = Routes()
