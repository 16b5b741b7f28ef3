"""Routes for messages to bots, and rooms."""

from sayso.hub.api.routing import Routes

routes = Routes()
