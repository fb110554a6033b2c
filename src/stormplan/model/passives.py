"""How an English duty is titled where its verb and object alone would misread."""

import re

_PASSIVE = re.compile(r"\b(?:be|is|are|been)(?: \w+ly| not| also)* $")


def passive(action: str, object: str, quote: str) -> str | None:
    """Return "ports: closed to traffic", since "closed ports to traffic" reads as a report.

    A noun or adjective keeps its preposition: "provision of food", "responsible for shelters".
    """
    verb = rf"\b{re.escape(action)}\b"
    if not action.isascii() or not object or f"{action} {object}" in quote:
        return None
    if joined := re.search(rf"{verb} (?:of|for|to|on) (?={re.escape(object[:20])})", quote):
        return joined[0] + object
    words = object.split()
    for found in re.finditer(verb, quote):
        before = quote[: found.start()]
        # Only after "be" can the subject be the first part of the object, with the rest to come.
        shortest = 1 if _PASSIVE.search(before[-40:]) else len(words)
        for length in range(len(words), shortest - 1, -1):
            subject = " ".join(words[:length])
            rest = " ".join(words[length:])
            if f" {subject} " in f" {before}":
                return f"{subject}: {action} {rest}"
    return None
