"""Tracks on a Mercator map, as PNG."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from stormplan.model.geography import land
from stormplan.model.geography.shapes import circle, legs, wind_field
from stormplan.model.geography.sphere import Array, unwrap, wrap
from stormplan.model.storms import Approach, Fix, Storm

WIDTH, HEIGHT, FOOT = 1400, 900, 64
FINE = 2
"""It is drawn this many times too large, which smooths its lines."""
LABELLED = 12
"""With more storms than this, names and fixes would hide the tracks."""
SEA, LAND, COAST, INK = "#e3eef5", "#f4f0e4", "#8d9299", "#1c2530"
WINDS = ((0, "#7f93a6"), (34, "#2c7fb8"), (48, "#f0b429"), (64, "#e8590c"), (100, "#a4133c"))
SHADE = 56
"""Of 255."""


def _mercator(lat: Array | float) -> Array:
    y: Array = np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -84, 84)))))
    return y


@dataclass(frozen=True)
class _Sheet:
    pen: ImageDraw.ImageDraw
    lon: float
    y: float
    scale: float
    """Pixels to a degree of longitude."""
    labels: list[tuple[float, float, float]] = field(default_factory=list)

    def pixels(self, points: Array) -> Array:
        x = (points[:, 0] - self.lon) * self.scale + WIDTH * FINE / 2
        return np.column_stack(
            [x, (self.y - _mercator(points[:, 1])) * self.scale + HEIGHT * FINE / 2]
        )

    def near(self, points: Array) -> Array:
        """Return a shape's pixels, on the copy of the world that is in view."""
        middle = (points[:, 0].min() + points[:, 0].max()) / 2 - self.lon
        return self.pixels(points + np.array([wrap(middle) - middle, 0]))

    def text(self, x: float, y: float, words: str, size: int = 13, anchor: str = "lm") -> None:
        font = ImageFont.load_default(size * FINE)
        self.pen.text((x, y), words, INK, font, anchor, stroke_width=FINE, stroke_fill="white")

    def label(self, point: Array, words: str, size: int) -> None:
        """Write above or below a point, if there is room."""
        half = len(words) * size * FINE * 0.32
        x = min(max(point[0], half), WIDTH * FINE - half)
        for y in (point[1] - 18 * FINE, point[1] + 18 * FINE):
            if all(abs(x - a) > half + w or abs(y - b) > 16 * FINE for a, b, w in self.labels):
                self.labels.append((x, y, half))
                self.text(x, y, words, size, "mm")
                return

    def dot(self, x: float, y: float, radius: float, fill: str, outline: str) -> None:
        self.pen.circle((x, y), radius * FINE, fill, outline, round(1.5 * FINE))


def png(storms: Sequence[Storm], approaches: Sequence[Approach] = ()) -> bytes:
    image = Image.new("RGB", (WIDTH * FINE, (HEIGHT + FOOT) * FINE), SEA)
    lines = [_line(storm.fixes) for storm in storms]
    sites = [np.array([[found.site.lon, found.site.lat]]) for found in approaches[:1]]
    sheet = _Sheet(ImageDraw.Draw(image, "RGBA"), *_view(np.concatenate([*lines, *sites])))
    _ground(sheet)
    if len(storms) <= 3:
        _fields(image, sheet, storms)
    for storm, line in zip(storms, lines, strict=True):
        _track(sheet, storm, sheet.near(line), len(storms))
    for found in approaches[:LABELLED]:
        _site(sheet, found)
    _legend(sheet, storms)
    if len(approaches) == 1:
        sheet.text((WIDTH - 14) * FINE, (HEIGHT + 46) * FINE, _verdict(approaches[0]), 15, "rm")
    file = io.BytesIO()
    image.reduce(FINE).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _line(fixes: Sequence[Fix]) -> Array:
    return np.column_stack([unwrap([fix.lon for fix in fixes]), [fix.lat for fix in fixes]])


def _view(points: Array) -> tuple[float, float, float]:
    """Return the centre and scale that show every point: all but the widest empty longitudes."""
    lons = np.unique(points[:, 0] % 360)
    gaps = np.diff(lons, append=lons[0] + 360)
    width, ys = 360 - gaps.max(), _mercator(points[:, 1])
    middle = lons[(gaps.argmax() + 1) % len(lons)] + width / 2
    scale = min(WIDTH / min(width * 1.1 + 12, 360), HEIGHT / (np.ptp(ys) * 1.1 + 12))
    return float(wrap(middle)), float(ys.min() + ys.max()) / 2, float(scale * FINE)


def _ground(sheet: _Sheet) -> None:
    pen, half = sheet.pen, WIDTH * FINE / 2 / sheet.scale
    for polygon in land.polygons():
        west, east = polygon[0][:, 0].min(), polygon[0][:, 0].max()
        for turn in (-360, 0, 360):
            if west + turn < sheet.lon + half and east + turn > sheet.lon - half:
                for index, ring in enumerate(polygon):
                    points = sheet.pixels(ring + np.array([turn, 0])).ravel().tolist()
                    pen.polygon(points, SEA if index else LAND)
                    pen.line(points, COAST, FINE)
    step = next(step for step in (2, 5, 10, 20, 30) if half / step <= 7 or step == 30)
    for lon in range(math.ceil((sheet.lon - half) / step) * step, int(sheet.lon + half) + 1, step):
        x = sheet.pixels(np.array([[lon, 0]]))[0, 0]
        pen.line([x, 0, x, HEIGHT * FINE], "#00000018", FINE)
        side = "" if lon % 180 == 0 else "E" if wrap(lon) > 0 else "W"
        sheet.text(x, (HEIGHT - 10) * FINE, f"{abs(wrap(lon))}°{side}", 12, "mm")
    for lat in range(-80 // step * step, 81, step):
        y = sheet.pixels(np.array([[0, lat]]))[0, 1]
        pen.line([0, y, WIDTH * FINE, y], "#00000018", FINE)
        sheet.text(4 * FINE, y, f"{abs(lat)}°{'N' if lat > 0 else 'S' if lat else ''}", 12)


def _colour(wind_kt: float | None) -> str:
    return [colour for least, colour in WINDS if (wind_kt or 0) >= least][-1]


def _fields(image: Image.Image, sheet: _Sheet, storms: Sequence[Storm]) -> None:
    """Shade a forecast's wind fields, or one a day of a best track's, once where they overlap."""
    masks = {colour: Image.new("L", image.size) for _, colour in WINDS[1:4]}
    for storm in storms:
        daily = [fix for fix in storm.fixes if (fix.time.hour, fix.time.minute) == (0, 0)]
        for fix in legs(storm)["forecast"] if storm.issued else daily or storm.fixes:
            for radii in fix.radii:
                mask = masks[_colour(min(max(radii.wind_kt, 34), 64))]
                outline = sheet.near(wind_field(fix, radii)).ravel().tolist()
                ImageDraw.Draw(mask).polygon(outline, SHADE, 2 * SHADE)
    for colour, mask in masks.items():
        if box := mask.getbbox():
            image.paste(colour, box, mask.crop(box))


def _track(sheet: _Sheet, storm: Storm, pixels: Array, among: int) -> None:
    for (start, end), (fix, following) in zip(pairwise(pixels), pairwise(storm.fixes), strict=True):
        dashes = max(round(math.dist(start, end) / (14 * FINE)), 1)
        ahead = following.kind == "forecast"
        for a, b in (
            [(i / dashes, (i + 0.6) / dashes) for i in range(dashes)] if ahead else [(0, 1)]
        ):
            points = [*(start + (end - start) * a), *(start + (end - start) * b)]
            sheet.pen.line(points, _colour(fix.wind_kt), (3 if among <= LABELLED else 2) * FINE)
    if among > LABELLED:
        return
    for fix, point in zip(storm.fixes, pixels, strict=True):
        colour = _colour(fix.wind_kt)
        if fix.kind != "interpolated":
            sheet.dot(point[0], point[1], 4, "white" if fix.kind == "forecast" else colour, colour)
    sheet.label(pixels[0], _title(storm), 15)
    for fix, point in zip(storm.fixes, pixels, strict=True):
        if among == 1 and (storm.issued or fix.time.hour == 0):
            sheet.label(point, f"{fix.time:%m-%d %H}Z", 12)


def _title(storm: Storm) -> str:
    """The built-in font has Latin letters only."""
    return f"{storm.name[:30]} {storm.id[:20]}".encode("ascii", "ignore").decode().strip()


def _site(sheet: _Sheet, found: Approach) -> None:
    site = found.site
    rim = sheet.near(circle(site.lat, site.lon, site.radius_km))
    sheet.pen.line([*rim.ravel(), *rim[0]], INK, FINE)
    x, y = sheet.near(np.array([[site.lon, site.lat]]))[0]
    sheet.pen.regular_polygon((x, y, 8 * FINE), 3, fill=INK)
    if passage := found.landfall or found.closest:
        x, y = sheet.near(np.array([[passage.lon, passage.lat]]))[0]
        sheet.dot(x, y, 6, "white", INK)


def _verdict(found: Approach) -> str:
    passage, gales = found.landfall or found.closest, found.gales_from
    what = "Landfall" if found.landfall else "Closest"
    parts = (
        [f"{what} {passage.time:%m-%d %H:%M}Z, {passage.distance_km:,.0f} km away."]
        if passage
        else []
    )
    return " ".join([*parts, f"Gales from {gales:%m-%d %H:%M}Z." if gales else ""]).strip()


def _legend(sheet: _Sheet, storms: Sequence[Storm]) -> None:
    top = HEIGHT * FINE
    sheet.pen.rectangle((0, top, WIDTH * FINE, top + FOOT * FINE), "white")
    for index, (least, colour) in enumerate(WINDS):
        x, y = (20 + 130 * index) * FINE, top + 20 * FINE
        sheet.dot(x, y, 6, colour, colour)
        sheet.text(x + 12 * FINE, y, f"from {least} kt" if least else "less, or unknown")
    key = "Dashed: forecast. Shaded: wind radii. Times in UTC. Coast: Natural Earth."
    sheet.text((WIDTH - 14) * FINE, top + 20 * FINE, key, anchor="rm")
    winds = sorted({f"{storm.agency[:20]}, {storm.wind_avg_min}-minute winds" for storm in storms})
    start, end = min(s.fixes[0].time for s in storms), max(s.fixes[-1].time for s in storms)
    what = _title(storms[0]) if len(storms) == 1 else f"{len(storms):,} storms"
    words = f"{what}: {start:%Y-%m-%d} to {end:%Y-%m-%d} ({'; '.join(winds[:4])})"
    sheet.text(14 * FINE, top + 46 * FINE, words, 15)
