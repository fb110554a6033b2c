"""The errors that callers see, the same in process and over gRPC."""


class StormplanError(Exception):
    """An error whose message says what happened, where, and what to do."""


class BadInput(StormplanError):
    """A file, argument or request that cannot be used as it is."""


class NoPlan(StormplanError):
    """No complete plan exists, or none was found in time."""


class NotFound(BadInput):
    """The thing that a request names does not exist."""


class MissingExtra(BadInput):
    """Something optional that the request needs is not installed."""


class Conflict(StormplanError):
    """Someone else changed the thing first, or its state does not allow the request."""


class Unauthenticated(StormplanError):
    """The call carries no token, or one that is unknown or revoked."""


class Forbidden(StormplanError):
    """The caller's role or actors do not allow the request."""


class Unavailable(StormplanError):
    """Something that the request needs is down; the same request may succeed later."""


class Busy(Unavailable):
    """A queue is full or a limit was reached."""


class Cancelled(StormplanError):
    """The caller stopped waiting, or the call's deadline passed."""


class Overdue(Cancelled):
    def __init__(self, message: str = "the call's deadline passed") -> None:
        super().__init__(message)


def require_known(version: object, newest: int, name: object) -> None:
    """Refuse a stored file whose format has a later version than `newest`."""
    if str(version).isdecimal() and int(str(version)[:9]) > newest:
        raise BadInput(
            f"{name}: has format {version}, from a newer stormplan; upgrade this one to read it"
        )


def is_outage(error: BaseException) -> bool:
    """Whether `error` says that a service or Redis is down, and nothing about the request."""
    if isinstance(error, Unavailable):
        return True
    return any(
        kind.__module__ == "redis.exceptions"
        and kind.__name__ in ("ConnectionError", "TimeoutError")
        for kind in type(error).__mro__
    )
