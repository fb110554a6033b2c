"""Great circles, in degrees and kilometres, for numbers and arrays alike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

EARTH_KM = 6371.0
Array = NDArray[np.float64]


def wrap(lon: Any) -> Any:
    """Return a longitude, or a difference of two, from -180 to 180."""
    return (lon + 180) % 360 - 180


def unwrap(lons: Any) -> Array:
    """Return a line's longitudes without the jump at the date line."""
    return np.unwrap(np.asarray(lons, float), period=360)


def distance(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    a, b, across = np.radians(lat), np.radians(to_lat), np.radians(to_lon - lon)
    half = np.sin((b - a) / 2) ** 2 + np.cos(a) * np.cos(b) * np.sin(across / 2) ** 2
    return 2 * EARTH_KM * np.arcsin(np.sqrt(np.minimum(half, 1)))


def bearing(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    """Return the direction in which to set out, clockwise from north."""
    a, b, across = np.radians(lat), np.radians(to_lat), np.radians(to_lon - lon)
    north = np.cos(a) * np.sin(b) - np.sin(a) * np.cos(b) * np.cos(across)
    return np.degrees(np.arctan2(np.sin(across) * np.cos(b), north)) % 360


def around(lat: float, lon: float, bearings: Any, km: Any) -> Array:
    """Return the longitude and latitude at each bearing and distance, not wrapped."""
    a, turn, arc = np.radians(lat), np.radians(bearings), np.asarray(km) / EARTH_KM
    sine = np.clip(np.sin(a) * np.cos(arc) + np.cos(a) * np.sin(arc) * np.cos(turn), -1, 1)
    across = np.arctan2(np.sin(turn) * np.sin(arc) * np.cos(a), np.cos(arc) - np.sin(a) * sine)
    return np.column_stack([lon + np.degrees(across), np.degrees(np.arcsin(sine))])


def encloses(starts: Array, steps: Array, lat: float, lon: float) -> bool:
    """Whether rings, given as each edge's start and its step east and north, hold a point.

    The ray goes to the North Pole, so it never meets the date line.
    """
    west = wrap(starts[:, 0] - lon)
    # Rounding makes two edges agree on the side that their shared corner lies on.
    cut = (west.round(7) > 0) != ((west + steps[:, 0]).round(7) > 0)
    lats = starts[cut, 1] - west[cut] * steps[cut, 1] / steps[cut, 0]
    return bool(np.count_nonzero(lats > lat) % 2)
