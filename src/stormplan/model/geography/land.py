"""Natural Earth's land at 1:50 million. It has no borders, and so no disputed ones."""

import gzip
import json
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from stormplan.model.geography.sphere import Array, encloses, unwrap, wrap


def topojson_gz() -> bytes:
    """Return the shipped file, whose object `land` a browser can draw."""
    return files(__package__).joinpath("land-50m.json.gz").read_bytes()


@cache
def polygons() -> list[list[Array]]:
    """Return each land mass's outline and then its lakes, as unwrapped (longitude, latitude)."""
    topology = json.loads(gzip.decompress(topojson_gz()))
    scale, shift = (np.array(topology["transform"][part]) for part in ("scale", "translate"))
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(numbers: list[int]) -> Array:
        points = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in numbers])
        if np.ptp(points[:, 0]) > 180:
            points[:, 0] = unwrap(points[:, 0])
        return points

    (land,) = topology["objects"]["land"]["geometries"]
    return [[ring(numbers) for numbers in polygon] for polygon in land["arcs"]]


@cache
def _edges() -> tuple[Array, Array]:
    """Return the coast's edges from west to east, so that a band of longitude is a slice."""
    rings = [ring for polygon in polygons() for ring in polygon]
    starts = np.concatenate([ring[:-1] for ring in rings])
    steps = np.concatenate([ring[1:] - ring[:-1] for ring in rings])
    starts[:, 0] = wrap(starts[:, 0])
    order = np.argsort(starts[:, 0])
    starts, steps = starts[order], steps[order]
    thrice = np.concatenate([starts + np.array([turn, 0]) for turn in (-360, 0, 360)])
    return np.asfortranarray(thrice), np.tile(steps, (3, 1))


_LONGEST_EDGE = 6.0
"""In degrees of longitude."""


def _band(west: float, east: float) -> tuple[Array, Array]:
    starts, steps = _edges()
    first, last = np.searchsorted(starts[:, 0], (west - _LONGEST_EDGE, east + _LONGEST_EDGE))
    return starts[first:last], steps[first:last]


def on_land(lat: float, lon: float) -> bool:
    return encloses(*_band(wrap(lon), wrap(lon)), lat, lon)


def landings(lats: Array, lons: Array) -> list[float]:
    """Return where an unwrapped line goes from sea to land; 2.5 is halfway from point 2 to 3."""
    cuts: set[float] = set()
    for index, (east, north) in enumerate(zip(np.diff(lons), np.diff(lats), strict=True)):
        lon = wrap(lons[index])
        starts, steps = _band(lon + min(east, 0), lon + max(east, 0))
        x, y = starts[:, 0] - lon, starts[:, 1] - lats[index]
        with np.errstate(divide="ignore", invalid="ignore"):
            across = east * steps[:, 1] - north * steps[:, 0]
            along, on_edge = (
                (x * steps[:, 1] - y * steps[:, 0]) / across,
                (x * north - y * east) / across,
            )
        cuts.update(index + along[(along >= 0) & (along <= 1) & (on_edge >= 0) & (on_edge <= 1)])
    marks, points = sorted({0.0, *cuts, len(lats) - 1.0}), np.arange(len(lats))
    middles = [(start + end) / 2 for start, end in pairwise(marks)]
    dry = list(map(on_land, np.interp(middles, points, lats), np.interp(middles, points, lons)))
    return [float(marks[i]) for i in range(1, len(dry)) if dry[i] and not dry[i - 1]]
