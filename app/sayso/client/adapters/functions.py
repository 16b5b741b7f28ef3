"""`guard`: the rules, the risk check and the dialog, for any function."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any, TypeVar, Unpack, cast, overload

from sayso.client.adapters.checks import AskingOptions, Checks, Denied, tier_named, wait_for
from sayso.client.drafts import as_json
from sayso.core.credentials import MASK
from sayso.core.errors import InvalidInput

F = TypeVar("F", bound=Callable[..., Any])


class GuardOptions(AskingOptions, total=False):
    tier: str
    permission: str
    name: str
    hide: tuple[str, ...]


@overload
def guard(function: F, /, **options: Unpack[GuardOptions]) -> F: ...
@overload
def guard(**options: Unpack[GuardOptions]) -> Callable[[F], F]: ...
def guard(function: F | None = None, /, **options: Unpack[GuardOptions]) -> F | Callable[[F], F]:
    """Wrap a function so that each call is checked before it runs. Use it as a decorator.

    Args:
        function: A function, method, coroutine function or async generator.
        tier: With none, a call runs unless a rule denies it or the risk check holds it. A `low` or
            `medium` one is asked unless a rule decides; a `high` one unless a rule denies it.
        permission: The key that rules match, such as "email:{to}", filled in from the arguments.
        name: The name that is shown and checked. Default: the function's.
        hide: Arguments whose values must not be shown or stored.
        **options: Also `bot`, `url` and `token` as for `Client`, and `run` and `timeout` as for
            `ask`.

    Raises:
        Denied: From the wrapped function, in place of a call that may not run.
    """
    if function is None:
        return lambda function: guard(function, **options)
    if not callable(function):
        raise InvalidInput('give the options by name, as in @guard(tier="high")')
    clear = _Guard(function, options).clear

    def call(*args: Any, **kwargs: Any) -> Any:
        wait_for(clear(args, kwargs))
        return function(*args, **kwargs)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        await clear(args, kwargs)
        return await function(*args, **kwargs)

    async def stream(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        await clear(args, kwargs)
        async with aclosing(function(*args, **kwargs)) as items:
            async for item in items:
                yield item

    if inspect.isasyncgenfunction(function):
        return cast(F, functools.wraps(function)(stream))
    guarded = call_async if inspect.iscoroutinefunction(function) else call
    return cast(F, functools.wraps(function)(guarded))


class _Guard:
    def __init__(self, function: Callable[..., Any], options: GuardOptions) -> None:
        rest: dict[str, Any] = dict(options)
        self._name = rest.pop("name", None) or getattr(function, "__name__", repr(function))
        self._tier = tier_named(rest.pop("tier", "trivial"))
        self._permission: str | None = rest.pop("permission", None)
        self._hidden = set(rest.pop("hide", ()))
        self._checks = Checks(**rest)
        self._signature = inspect.signature(function)
        if unknown := self._hidden - self._signature.parameters.keys():
            raise InvalidInput(f"hide: {self._name} has no argument {min(unknown)!r}")

    async def clear(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        given = {
            name: MASK if name in self._hidden else value for name, value in bound.arguments.items()
        }
        shown = {
            name: as_json(value) for name, value in given.items() if name not in ("self", "cls")
        }
        ruling = await self._checks.check(
            self._name, shown, self._tier, permission=self._key(given)
        )
        if not ruling:
            raise Denied(ruling.refusal)

    def _key(self, arguments: dict[str, Any]) -> str | None:
        try:
            return self._permission and self._permission.format_map(arguments)
        except (LookupError, AttributeError, ValueError) as error:
            raise InvalidInput(f"permission: {self._name} cannot fill in {error}") from None
