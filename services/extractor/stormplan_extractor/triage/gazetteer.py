"""Place names and where they are, with no network."""

import gzip
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stormplan.model.geography.sphere import distance
from stormplan.model.language import HAN, lexicon
from stormplan.model.triage import NamedPlace

FILE = Path(__file__).parents[1] / "models" / "gazetteer.tsv.gz"
AREA_KM = 400
"""How far an incident's area reaches from its centre."""
SAME_KM = 40
"""Namesakes this close are one place, such as a city and its county."""
DOMINANCE = 10
"""Outside the area, a name means its largest bearer only if that is this many times the next."""

Point = tuple[float, float]
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")


class Site(NamedTuple):
    lat: float
    lon: float
    people: float


def key(name: str) -> str:
    """Drop case, accents, spaces and punctuation: "São José" is "saojose"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


@cache
def _entries() -> dict[str, str]:
    """Sites stay as text until a name is looked up, which keeps loading quick and small."""
    cells = re.split("[\t\n]", gzip.decompress(FILE.read_bytes()).decode().strip())
    return dict(zip(cells[::2], cells[1::2], strict=True))


def known(name_key: str) -> bool:
    return name_key in _entries()


def sites(name: str) -> list[Site]:
    """Return the places of that name, largest first."""
    entry = _entries().get(key(name))
    return [Site(*map(float, site.split())) for site in entry.split(";")] if entry else []


def chinese_names(text: str) -> Iterator[tuple[int, int]]:
    """Yield the longest known names; not a storm's, nor a street that is named after a place."""
    entries, words = _entries(), lexicon("zh", "places")
    for run in _HAN_RUN.finditer(text):
        start, last = run.span()
        while start < last - 1:
            ends = range(min(last, start + 12), start + 1, -1)
            end = next((end for end in ends if text[start:end] in entries), 0)
            if end and not re.search(words["storm_before"], text[max(0, start - 4) : start]):
                street = re.match(words["street_after"], text[end:last])
                yield start, end + (street.end() if street else 0)
            start = end or start + 1


def placed(names: Sequence[str], near: Point | None) -> tuple[NamedPlace, ...]:
    """Settle each name by the incident's area, else by its size, else by the names beside it."""
    candidates = {name: sites(name) for name in names}
    chosen = {name: _settle(own, near) for name, own in candidates.items()}
    anchors = [(site.lat, site.lon) for site in chosen.values() if site]
    for name, own in candidates.items():
        beside = {site for anchor in anchors if (site := _nearby(own, anchor))}
        if not chosen[name] and len(beside) == 1:
            chosen[name] = beside.pop()
    return tuple(
        NamedPlace(text=name, lat=site.lat, lon=site.lon) if site else NamedPlace(text=name)
        for name, site in chosen.items()
    )


def _settle(own: list[Site], near: Point | None) -> Site | None:
    if near and any(_km(site, near) <= AREA_KM for site in own):
        return _nearby(own, near)
    site = _dominant(own)
    # Far from the incident, a small namesake is likelier a village that the list lacks.
    return None if near and site and site.people < 100_000 else site


def _nearby(own: list[Site], near: Point) -> Site | None:
    return _dominant([site for site in own if _km(site, near) <= AREA_KM])


def _dominant(own: list[Site]) -> Site | None:
    rivals = [site for site in own if _km(site, own[0][:2]) > SAME_KM]
    return own[0] if own and all(own[0].people >= DOMINANCE * r.people for r in rivals) else None


def _km(site: Site, point: Point) -> float:
    return float(distance(site.lat, site.lon, *point))
