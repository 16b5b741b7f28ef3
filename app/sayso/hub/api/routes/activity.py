"""Routes for Activity."""

from sayso.core.activity import ActivityFilter, ActivityPage, ActivitySummary
from sayso.core.values import parse
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes

routes = Routes()


@routes.add("GET", "/v1/activity", PEOPLE, query=tuple(ActivityFilter.model_fields))
async def list_activity(context: RequestContext) -> ActivityPage:
    """Calls, requests and notices, newest first. `kinds` is a list with commas."""
    wanted = _filter(context, *ActivityFilter.model_fields)
    return await context.hub.activity.page(context.caller, wanted)


@routes.add("GET", "/v1/activity/summary", PEOPLE, query=("since",))
async def summarise_activity(context: RequestContext) -> ActivitySummary:
    """Counts of what happened `since` a time, or in the last 30 days."""
    since = _filter(context, "since").since
    return await context.hub.activity.summary(context.caller, since)


def _filter(context: RequestContext, *names: str) -> ActivityFilter:
    given = {name: text for name in names if (text := context.text(name))}
    kinds = given["kinds"].split(",") if "kinds" in given else []
    return parse(ActivityFilter, given | {"kinds": kinds})
