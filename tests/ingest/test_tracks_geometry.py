import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.model.assessment import Weather
from stormplan.model.geography import land
from stormplan.model.geography.approach import approach
from stormplan.model.geography.shapes import geojson
from stormplan.model.geography.sphere import distance, wrap
from stormplan.model.storms import Site
from stormplan_ingest.tracks import read_tracks
from tests.ingest.bulletins import HOUR, START, TOWARDS_LUZON, deck

COAST = Site(lat=15, lon=121.5)
KMH = 2 * 111.195 * math.cos(math.radians(15)) / 12


def forecast(points=TOWARDS_LUZON, **options):
    return read_tracks(deck(points, technique="JTWC", **options), "a")[0]


def hours(time):
    return (time - START) / HOUR


@pytest.mark.parametrize(
    ("lat", "lon", "dry"),
    [
        (23.1, 113.3, True), (20, 116, False), (-17.8, 178, True), (-16.5, 179.5, True),
        (67, -178, True), (67, 179.9, True), (-20, 180, False), (42, 50.5, False),
        (-25, 135, True), (25, -90, False), (51.5, 0, True),
    ],
)  # fmt: skip
def test_land_is_told_from_sea_on_both_sides_of_the_date_line(lat, lon, dry):
    assert land.on_land(lat, lon) is dry


def test_gales_come_when_the_radius_reaches_the_site_and_long_before_landfall():
    found = approach(forecast(), COAST)
    assert hours(found.closest.time) == pytest.approx(51, abs=0.1)
    assert hours(found.gales_from) == pytest.approx(51 - 185.2 / KMH, abs=0.15)
    assert hours(found.gales_until) == pytest.approx(51 + 185.2 / KMH, abs=0.15)
    assert [one.lon for one in found.landfalls] == pytest.approx([122, 121.5], abs=0.1)
    assert found.landfall == found.landfalls[0]
    assert (found.weather.impact, found.weather.wind_ms) == ("landfall", 46.3)
    assert found.weather.hours_to_gales == pytest.approx(hours(found.gales_from), abs=0.06)


@pytest.mark.parametrize("lat", [15, -15])
def test_only_the_quadrant_that_faces_the_site_counts(lat):
    storm = forecast([(lat, lon) for lon in (-176, -178, 180, 178, 176)], miles=(100, 10, 10, 100))
    north, south = (approach(storm, Site(lat=lat + side, lon=179.9)) for side in (1, -1))
    assert (north.spared, south.spared) == (False, True)
    assert north.closest.distance_km == pytest.approx(111.2, abs=0.2)
    assert (south.gales_from, south.for_assess.hours_to_gales) == (None, math.inf)
    assert south.gales_earliest is not None


def test_an_unknown_radius_is_not_zero_and_never_spares_a_site():
    storm = forecast(miles=(0,) * 4)
    near, far = approach(storm, COAST), approach(storm, Site(lat=20, lon=124))
    assert hours(near.gales_from) == pytest.approx(51 - 300 / KMH, abs=0.15)
    assert any("assumed" in note for note in near.notes)
    assert (far.spared, far.for_assess.hours_to_gales) == (False, None)


def test_radii_that_a_forecast_stops_giving_are_carried_on():
    storm = forecast()
    fixes = (*storm.fixes[:2], *(replace(fix, radii=()) for fix in storm.fixes[2:]))
    assert approach(replace(storm, fixes=fixes), COAST) == approach(storm, COAST)


def test_a_track_that_ends_while_closing_in_gives_no_all_clear():
    found = approach(forecast(TOWARDS_LUZON[:3]), COAST)
    assert (found.closest, found.zero_hour, found.spared) == (None, None, False)
    assert found.for_assess == Weather(wind_ms=46.3, distance_km=found.centre.distance_km)
    assert hours(found.gales_earliest) == pytest.approx(51 - 185.2 / KMH, abs=0.2)


def test_hours_count_from_now_and_turn_negative():
    during = approach(forecast(), COAST, START + 56 * HOUR).weather
    assert during.hours_to_landfall == pytest.approx(-8, abs=0.4)
    assert during.hours_to_gales < 0
    over = approach(forecast(), COAST, START + 100 * HOUR)
    assert (over.stale, over.zero_hour, over.for_assess) == (True, None, Weather())


def test_a_storm_that_comes_back_is_judged_by_its_next_pass():
    storm = forecast([(20, lon) for lon in (140, 136, 132, 128, 132, 135)] + [(22, 137), (26, 139)])
    found = approach(storm, Site(lat=20, lon=136), START + 40 * HOUR)
    assert 55 < hours(found.gales_from) < hours(found.closest.time) < 72


def test_a_far_storm_has_no_impact():
    weather = approach(forecast(), Site(lat=35, lon=124)).weather
    assert (weather.impact, weather.local_wind_ms < 5) == ("none", True)


def test_landfalls_agree_with_the_hurricane_centres_own(shared):
    data = (shared / "data/feeds/tracks/hurdat2.txt").read_bytes()
    marked = {line[:8] + line[10:14] for line in data.decode().splitlines() if ", L," in line}
    errors = []
    for storm in read_tracks(data, "hurdat2"):
        ours = approach(storm, COAST).landfalls
        for fix in storm.fixes:
            if f"{fix.time:%Y%m%d%H%M}" in marked:
                errors.append(min(abs(one.time - fix.time) for one in ours) / HOUR)
    assert len(errors) == len(marked)
    assert np.median(errors) < 0.5
    assert sum(error > 1 for error in errors) <= 1


walks = st.lists(st.tuples(st.integers(-20, 20), st.integers(-40, 40)), min_size=2, max_size=6)


@settings(max_examples=40)
@given(walks, st.integers(-40, 40), st.sampled_from([179, 180, -179, 0, 120]))
def test_any_track_is_cut_at_the_date_line_and_no_fix_is_nearer_than_the_closest(walk, lat, lon):
    points = [(a, wrap(b)) for a, b in np.cumsum(walk, axis=0) / 10 + (lat, lon)]
    storm, site = forecast(points), Site(lat=lat, lon=lon)
    found = approach(storm, site)
    if found.closest:
        least = min(distance(fix.lat, fix.lon, lat, lon) for fix in storm.fixes)
        assert found.closest.distance_km <= least + 0.1
    for feature in geojson([storm])["features"]:
        kind, parts = feature["geometry"].values()
        lines = {"Point": [[parts]], "MultiLineString": parts}.get(kind)
        for line in map(np.array, lines or [ring for (ring,) in parts]):
            assert np.abs(line[:, 0]).max() <= 180
            assert np.ptp(line[:, 0]) < 30
        if kind == "MultiPolygon":
            rings = [np.array(ring) for (ring,) in parts]
            area = sum(r[:-1, 0] @ r[1:, 1] - r[1:, 0] @ r[:-1, 1] for r in rings) / 2
            squeeze = math.cos(math.radians(np.concatenate(rings)[:, 1].mean()))
            assert area * squeeze == pytest.approx(math.pi * (185.2 / 111.195) ** 2, rel=0.04)
