"""A statement found in any text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Triple:
    line: int
    """Which of the request's texts it is from, counting from 1."""
    subject: str
    predicate: str
    object: str
    modifiers: tuple[str, ...] = ()
    """Every further argument in the order of the text, time and place included."""
    confidence: float = 1.0
    time: str | None = None
    place: str | None = None
    negated: bool = False
    start: int = 0
    """Where the verb stands in its text, in characters."""
