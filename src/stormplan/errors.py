"""The errors that callers see, the same in process and over gRPC."""


class StormplanError(Exception):
    """An error whose message says what happened, where, and what to do."""


class BadInput(StormplanError):
    """A file, argument or request that cannot be used as it is."""


class NoPlan(StormplanError):
    """No complete plan exists, or none was found in time."""
