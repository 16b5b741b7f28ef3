"""What may become a rule, and which rules an answer makes."""

import re
import shlex

from sayso.core.credentials import mask_text
from sayso.core.errors import InvalidInput
from sayso.core.kinds import Kind
from sayso.core.permits import kinds, prefixes, rulings
from sayso.core.permits.bounds import Bounds, excess
from sayso.core.permits.permissions import has_own_keys
from sayso.core.permits.rules import SHELL, Effect, Remember, Scope, Terms, command_of
from sayso.core.requests import Request

MAX_KEY_CHARS = 4_000
KIND_SCOPES = (Scope.RUN, Scope.PROJECT)


def obstacle(request: Request) -> str | None:
    """Why no answer to it can be remembered."""
    if request.leaves_sandbox:
        return "a call that leaves the agent's sandbox is always asked"
    if request.kind is not Kind.APPROVAL or request.permission is None:
        return "it asks for no permission that a rule could cover"
    if request.is_high:
        return "a high-risk request is always asked, and never remembered"
    return None


def kinds_offered(request: Request) -> tuple[str, ...]:
    """The kinds that `Remember(by_kind=True)` would allow. Empty if it is not on offer."""
    risk, permission = request.risk, request.permission
    if request.kind is not Kind.APPROVAL or request.leaves_sandbox:
        return ()
    if request.is_high:
        return risk.kinds if risk and not risk.tampers else ()
    is_edit = permission and rulings.is_edit_within(permission.key, bounds_of(request))
    return (kinds.EDITS,) if is_edit else ()


def bounds_of(request: Request) -> Bounds:
    folder = request.action.folder if request.action else None
    return Bounds(request.project or "", folder or "")


def may_be_false_alarm(request: Request) -> bool:
    """Whether it is a command that only the risk check stopped, in a known project."""
    risk, permission = request.risk, request.permission
    if not (risk and risk.level == "high" and permission and request.project):
        return False
    return not (risk.tampers or risk.depends_on_state) and command_of(permission.key) is not None


def is_storable(request: Request) -> bool:
    """Whether its key, or at least a prefix of it, could be kept in a rule."""
    if request.permission is None or len(key := request.permission.key) > MAX_KEY_CHARS:
        return False
    return mask_text(key) == key or bool(prefixes.suggest(command_of(key) or ""))


def terms_from(request: Request, effect: Effect, remember: Remember) -> list[Terms]:
    """Raises InvalidInput, saying why it cannot be remembered like that."""
    if remember.by_kind:
        return _terms_by_kind(request, effect, remember)
    if remember.false_alarm:
        _check_false_alarm(request, effect, remember)
    elif why := obstacle(request):
        raise InvalidInput(why)
    assert request.permission
    scope = remember.scope or request.place.usual_scope
    within = _within(request, scope)
    key, prefix = request.permission.key, remember.prefix
    keys = [key] if prefix is None else _prefix_keys(key, effect, prefix, bounds_of(request))
    return [
        checked(
            Terms(effect=effect, key=key, is_prefix=prefix is not None, scope=scope, within=within)
        )
        for key in keys
    ]


def as_typed(terms: Terms) -> Terms:
    """Tidy a key that the person typed. Raises InvalidInput for one that no call would have."""
    kind, _, rest = terms.key.partition(":")
    rest = rest.strip()
    is_relative = not re.match(r"/|[A-Za-z]:", rest)
    match kind:
        case "shell" if not terms.is_prefix and rest.endswith((" *", ":*")):
            raise InvalidInput("a rule has no wildcards; make it a prefix, without the *")
        case "edit" | "fetch" | "tool" if "*" in rest:
            hint = f"; `{kinds.EDITS}` allows all edits in a project" if kind == "edit" else ""
            raise InvalidInput(f"a rule has no wildcards{hint}")
        case "edit" if rest.startswith("~") or (
            is_relative and terms.scope is Scope.PROJECT and "." in rest
        ):
            raise InvalidInput("name the file by its full path")
        case "fetch" if "://" in rest:
            raise InvalidInput("name only the host, as in `fetch:docs.python.org`")
        case "tool" if terms.effect is Effect.ALLOW and has_own_keys(rest):
            raise InvalidInput(f"{rest} is allowed by its command, file or host, never as a whole")
        case "shell" | "edit" | "fetch" | "tool" | "kind":
            return terms.model_copy(update={"key": f"{kind}:{rest}"})
    return terms


def checked(terms: Terms) -> Terms:
    """Raises InvalidInput for what no rule may say."""
    if len(terms.key) > MAX_KEY_CHARS:
        raise InvalidInput(f"a rule holds at most {MAX_KEY_CHARS:,} characters")
    if mask_text(terms.key) != terms.key:
        raise InvalidInput("that holds a credential, which is never stored in a rule")
    if terms.key.startswith(kinds.KIND):
        _check_kind(terms)
    if not terms.is_prefix:
        return terms
    first, *others = prefixes.read_prefixes(_command(terms.key))
    if others:
        raise InvalidInput("a rule holds one prefix")
    written = shlex.join(first.words)
    if terms.effect is Effect.ALLOW and not prefixes.is_narrow(first.words):
        raise InvalidInput(f"`{written}` can run anything; add what it is to run")
    return terms.model_copy(update={"key": SHELL + written})


def _terms_by_kind(request: Request, effect: Effect, remember: Remember) -> list[Terms]:
    if not (offered := kinds_offered(request)):
        raise InvalidInput("no rule can allow every call of this kind")
    if remember.prefix is not None or remember.false_alarm:
        raise InvalidInput("a rule by kind has no prefix, and marks no false alarm")
    scope = remember.scope or (Scope.PROJECT if request.project else Scope.RUN)
    within = _within(request, scope)
    return [checked(Terms(effect=effect, key=key, scope=scope, within=within)) for key in offered]


def _within(request: Request, scope: Scope) -> str:
    if (within := request.place.scopes.get(scope)) is None:
        raise InvalidInput(f"request {request.id} belongs to no {scope}")
    return within


def _check_kind(terms: Terms) -> None:
    kinds.name_of(terms.key)
    if terms.effect is not Effect.ALLOW:
        raise InvalidInput("a kind can only be allowed; deny a command or a prefix instead")
    if terms.scope not in KIND_SCOPES:
        raise InvalidInput("a kind is allowed in one conversation or one project")


def _prefix_keys(key: str, effect: Effect, typed: str, bounds: Bounds) -> list[str]:
    command, patterns = _command(key), prefixes.read_prefixes(typed)
    parts = prefixes.plain_parts(command) if effect is Effect.ALLOW else None
    if effect is Effect.ALLOW and parts is None:
        raise InvalidInput("no prefix can cover this command; remember it exactly instead")
    for words in parts or ():
        if not any(pattern.fits(words) for pattern in patterns):
            raise InvalidInput(f"no prefix covers its `{words[0]}`; put `;` between several")
        if not any(pattern.covers(words, bounds) for pattern in patterns):
            fitting = next(pattern for pattern in patterns if pattern.fits(words))
            word = excess(words, len(fitting.words), bounds)
            raise InvalidInput(f"the prefix would not cover `{word}`, unless it included it")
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
        if request.risk and request.risk.depends_on_state:
            raise InvalidInput("what it does depends on the disk or git, so it is judged each time")
        raise InvalidInput("only a command that the risk check held can be a false alarm")
    is_exact_here = remember.prefix is None and remember.scope in (None, Scope.PROJECT)
    if effect is not Effect.ALLOW or not is_exact_here:
        raise InvalidInput("a false alarm allows the exact command, in its own project")
