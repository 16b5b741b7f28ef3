"""Routes for tasks and wakes."""

from sayso.hub.api.routing import Routes

routes = Routes()
