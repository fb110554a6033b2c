"""How a duty that its clause puts in the passive is titled."""

import re

_PASSIVE = re.compile(r"\b(?:be|is|are|been)(?: \w+ly| not| also)* $")


def passive(action: str, object: str, quote: str) -> str | None:
    """Return "ports: closed to traffic", since "closed ports to traffic" reads as a report."""
    before = quote[: max(0, quote.find(f" {action}") + 1)]
    if not _PASSIVE.search(before[-40:]):
        return None
    words = object.split()
    for length in range(len(words), 0, -1):
        if (subject := " ".join(words[:length])) in before:
            return f"{subject}: {action} {' '.join(words[length:])}"
    return None
