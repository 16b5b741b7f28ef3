"""The one-use rule that lets a bot repeat a held call whose request expired."""

from sayso.core.credentials import mask_text
from sayso.core.errors import Conflict
from sayso.core.permits.rules import RETRY, Effect, Scope, Terms
from sayso.core.requests import Request, Status
from sayso.core.text import one_line
from sayso.core.values import digest_of

LASTS_SECONDS = 3_600
# No word of the call is in it: a bot's text must not reach a model as the person's.
MESSAGE = (
    "I missed the last call that Sayso held for me. It may run once now, "
    "if you repeat it exactly as it was."
)


def terms_for(request: Request) -> Terms | None:
    """They fit only the same call in the same run, with the same to lose. None if not held."""
    action, preview = request.action, request.preview
    if not (action and request.risk and request.risk.held):
        return None
    call = action.model_dump(exclude={"purpose"})
    loss = preview and preview.model_dump(  # Less what may differ between two tries.
        mode="json", exclude={"remark": True, "branches": {"__all__": {"fetched_at"}}}
    )
    digest = digest_of([call, loss, request.leaves_sandbox])[:32]
    key = f"{RETRY}{digest} {one_line(mask_text(action.text[:2_000]))}"
    scope, within = (Scope.RUN, request.run) if request.run else (Scope.BOT, request.bot)
    return Terms(effect=Effect.ALLOW, key=key, scope=scope, within=within)


def checked_terms(request: Request) -> Terms:
    """Raises Conflict unless the request is for a held call, and expired."""
    terms = terms_for(request)
    if terms is None or request.status is not Status.EXPIRED:
        raise Conflict(f"request {request.id} is not a held call that expired")
    return terms
