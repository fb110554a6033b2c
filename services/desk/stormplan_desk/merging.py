"""Joining two people's corrections to one review."""

from collections.abc import Callable, Hashable
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any, NamedTuple

from stormplan.model.review import Review


class Place(NamedTuple):
    """Where a correction stands in a review."""

    thing: str
    """What it is about. Editing a duty and deleting it are about the same thing."""
    field: str


_THINGS: dict[str, tuple[str, Callable[[Any], Hashable]]] = {
    "edited": ("duty", attrgetter("id")),
    "deleted": ("duty", str),
    "details": ("duty", attrgetter("duty")),
    "orders": ("order of", lambda order: " and ".join(sorted((order.before, order.after)))),
    "types": ("term", attrgetter("text")),
    "merges": ("merge of", attrgetter("term")),
    "groups": ("group", attrgetter("name")),
    "dismissed": ("clause", str),
}
_FIELDS = [field.name for field in fields(Review) if field.name != "reading"]


def _places(review: Review) -> dict[Place, list[Any]]:
    places: dict[Place, list[Any]] = {}
    for field in _FIELDS:
        noun, key = _THINGS[field]
        for correction in getattr(review, field):
            places.setdefault(Place(f"{noun} {key(correction)}", field), []).append(correction)
    return places


def _differing(old: dict[Place, list[Any]], new: dict[Place, list[Any]]) -> list[Place]:
    return [place for place in old | new if old.get(place) != new.get(place)]


def changed(old: Review, new: Review) -> list[str]:
    """Return the things that the two reviews correct differently."""
    return list(dict.fromkeys(place.thing for place in _differing(_places(old), _places(new))))


def clashes(base: Review, mine: Review, theirs: Review) -> list[str]:
    """Return the things that both have changed since `base`, and not in the same way."""
    both = set(changed(base, theirs)) & set(changed(mine, theirs))
    return [thing for thing in changed(base, mine) if thing in both]


def merge(base: Review, mine: Review, theirs: Review) -> Review:
    """Return `theirs` with what `mine` changed since `base`."""
    places, own = _places(theirs), _places(mine)
    for place in _differing(_places(base), own):
        places[place] = own.get(place, [])
    merged: dict[str, Any] = {
        field: tuple(part for place in places if place.field == field for part in places[place])
        for field in _FIELDS
    }
    return replace(theirs, **merged)
