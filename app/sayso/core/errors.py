"""Every way Sayso refuses or fails. A message names the cause, ready to be shown."""


class SaysoError(Exception):
    """The base of all Sayso errors. `code` and `status` are what the HTTP API sends."""

    code = "error"
    status = 500


class InvalidInput(SaysoError, ValueError):
    """An argument or a field is wrong. The message says which."""

    code = "invalid"
    status = 422


class Malformed(InvalidInput):
    code = "malformed"
    status = 400


class TooLarge(InvalidInput):
    code = "too-large"
    status = 413


class Unauthorized(SaysoError):
    code = "unauthorized"
    status = 401


class Forbidden(SaysoError):
    code = "forbidden"
    status = 403


class NotFound(SaysoError):
    code = "not-found"
    status = 404


class Conflict(SaysoError):
    code = "conflict"
    status = 409


class RateLimited(SaysoError):
    code = "rate-limited"
    status = 429


class Unavailable(SaysoError):
    """Something that Sayso depends on, such as its database or the keyring, is out of order."""

    code = "unavailable"
    status = 503


class HubUnreachable(Unavailable):
    """No hub is running, or none answers at its address."""

    code = "no-hub"


_BY_CODE: dict[str, type[SaysoError]] = {
    error.code: error
    for error in (
        InvalidInput,
        Malformed,
        TooLarge,
        Unauthorized,
        Forbidden,
        NotFound,
        Conflict,
        RateLimited,
        Unavailable,
    )
}


def error_from(code: str, message: str) -> SaysoError:
    """The error that a hub reported, as an exception again."""
    return _BY_CODE.get(code, SaysoError)(message)
