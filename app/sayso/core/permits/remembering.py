"""What may become a rule, and which rules an answer makes."""

import shlex

from sayso.core.credentials import mask_text
from sayso.core.errors import InvalidInput
from sayso.core.kinds import Kind
from sayso.core.permits import prefixes
from sayso.core.permits.rules import SHELL, Effect, Remember, Scope, Terms, command_of
from sayso.core.requests import Request

MAX_KEY_CHARS = 4_000


def obstacle(request: Request) -> str | None:
    """Why no answer to it can be remembered."""
    if request.kind is not Kind.APPROVAL or request.permission is None:
        return "it asks for no permission that a rule could cover"
    if request.is_high:
        return "a high-risk request is always asked, and never remembered"
    return None


def may_be_false_alarm(request: Request) -> bool:
    """Whether it is a command that only the risk check stopped, in a known project."""
    risk, permission = request.risk, request.permission
    if not (risk and risk.level == "high" and permission and request.project):
        return False
    return not risk.tampers and command_of(permission.key) is not None


def is_storable(request: Request) -> bool:
    """Whether its key, or at least a prefix of it, could be kept in a rule."""
    if request.permission is None or len(key := request.permission.key) > MAX_KEY_CHARS:
        return False
    return mask_text(key) == key or bool(prefixes.suggest(command_of(key) or ""))


def terms_from(request: Request, effect: Effect, remember: Remember) -> list[Terms]:
    """Raises InvalidInput, saying why it cannot be remembered like that."""
    if remember.false_alarm:
        _check_false_alarm(request, effect, remember)
    elif why := obstacle(request):
        raise InvalidInput(why)
    assert request.permission
    scope = remember.scope or request.place.usual_scope
    if (within := request.place.scopes.get(scope)) is None:
        raise InvalidInput(f"request {request.id} belongs to no {scope}")
    key, prefix = request.permission.key, remember.prefix
    keys = [key] if prefix is None else _prefix_keys(key, effect, prefix)
    return [
        checked(
            Terms(effect=effect, key=key, is_prefix=prefix is not None, scope=scope, within=within)
        )
        for key in keys
    ]


def checked(terms: Terms) -> Terms:
    """Raises InvalidInput for what no rule may say."""
    if len(terms.key) > MAX_KEY_CHARS:
        raise InvalidInput(f"a rule holds at most {MAX_KEY_CHARS:,} characters")
    if mask_text(terms.key) != terms.key:
        raise InvalidInput("that holds a credential, which is never stored in a rule")
    if not terms.is_prefix:
        return terms
    first, *others = prefixes.read_prefixes(_command(terms.key))
    if others:
        raise InvalidInput("a rule holds one prefix")
    written = shlex.join(first.words)
    if terms.effect is Effect.ALLOW and not prefixes.is_narrow(first.words):
        raise InvalidInput(f"`{written}` can run anything; add what it is to run")
    return terms.model_copy(update={"key": SHELL + written})


def _prefix_keys(key: str, effect: Effect, typed: str) -> list[str]:
    command, patterns = _command(key), prefixes.read_prefixes(typed)
    parts = prefixes.plain_parts(command) if effect is Effect.ALLOW else None
    if effect is Effect.ALLOW and parts is None:
        raise InvalidInput("no prefix can cover this command; remember it exactly instead")
    for words in parts or ():
        if not any(pattern.fits(words) for pattern in patterns):
            raise InvalidInput(f"no prefix covers its `{words[0]}`; put `;` between several")
    for pattern in patterns:
        if not any(map(pattern.occurs_in, prefixes.all_parts(command))):
            raise InvalidInput(f"`{shlex.join(pattern.words)}` begins no part of this command")
    return [SHELL + shlex.join(pattern.words) for pattern in patterns]


def _command(key: str) -> str:
    if (command := command_of(key)) is None:
        raise InvalidInput("only a shell command has a prefix")
    return command


def _check_false_alarm(request: Request, effect: Effect, remember: Remember) -> None:
    if not may_be_false_alarm(request):
        raise InvalidInput("only a command that the risk check held can be a false alarm")
    is_exact_here = remember.prefix is None and remember.scope in (None, Scope.PROJECT)
    if effect is not Effect.ALLOW or not is_exact_here:
        raise InvalidInput("a false alarm allows the exact command, in its own project")
