"""What the desk accepts of what people type."""

from datetime import datetime, timedelta

from stormplan.errors import BadInput

FILE_BYTES = 100 << 20
NAME = 300
NOTE = 4000
FACTS = 5000
"""Facts, outages and capacities of one incident."""
CLOCK_SKEW = timedelta(minutes=5)


def text(value: str, what: str, limit: int = NAME, *, needed: bool = True) -> str:
    value = value.strip()
    if needed and not value:
        raise BadInput(f"{what} is empty")
    if len(value) > limit:
        raise BadInput(f"{what} is over the limit of {limit} characters")
    if "\0" in value:
        raise BadInput(f"{what} holds a NUL character")
    return value


def note(value: str) -> str:
    return text(value, "the note", NOTE, needed=False)


def past(time: datetime | None, now: datetime, what: str) -> datetime:
    """Return when something happened: `time` if given, which must not be in the future."""
    if time is not None and time > now + CLOCK_SKEW:
        raise BadInput(f"{what} is in the future ({shown(time)}); check its date and time zone")
    return min(time or now, now)


def shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
