import csv
import gzip
import json
from datetime import UTC, datetime
from itertools import groupby
from random import Random

import pytest
from PIL import Image

from benchmarks.harness import ROOT
from stormplan.cli import to_json
from stormplan.errors import BadInput
from stormplan.model.geography.approach import approach
from stormplan.model.geography.shapes import geojson
from stormplan.model.storms import Site
from stormplan_ingest.tracks import picture, read_tracks
from tests.ingest.bulletins import (
    CMA,
    HOUR,
    HURDAT,
    IBTRACS,
    JMA,
    SAMPLES,
    START,
    TOWARDS_LUZON,
    WARNING,
    deck,
    mangled,
)


def one(data, name="track", **options):
    (storm,) = read_tracks(data, name, **options)
    return storm


def places(storm):
    return [(fix.lat, fix.lon) for fix in storm.fixes]


def test_every_real_track_gives_its_expected_values(shared, cli):
    folder = shared / "data/feeds/tracks"
    rows = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    for file, expected in groupby(rows, key=lambda row: row["file"]):
        storms = json.loads(cli("track", folder / file, "--json").stdout)["storms"]
        for storm, row in zip(storms, expected, strict=True):
            fixes = storm["fixes"]
            lons = [fix["lon"] % 360 for fix in fixes]
            assert row == {
                "file": file,
                "storm_id": storm["id"],
                "name": storm["name"],
                "fixes": str(len(fixes)),
                "first_time": fixes[0]["time"],
                "last_time": fixes[-1]["time"],
                "peak_wind": f"{max(fix['wind'] or 0 for fix in fixes):g}",
                "wind_unit": storm["wind_unit"],
                "wind_avg_min": str(storm["wind_avg_min"]),
                "min_lon": f"{min(lons):.1f}",
                "max_lon": f"{max(lons):.1f}",
            }
            assert all(abs(fix["lon"]) <= 180 for fix in fixes)


def test_a_warning_rolls_over_the_year_and_takes_the_southern_season(sp):
    (storm,) = sp.ingest.read_tracks(WARNING, "warning.txt")
    now, later = storm.fixes
    assert (storm.id, storm.name, storm.agency) == ("SH072031", "ORCA", "JTWC")
    assert (now.time, later.time) == (datetime(2030, 12, 31, 18, tzinfo=UTC), now.time + 12 * HOUR)
    assert places(storm) == [(-16, -179), (-17, 179)]
    assert (now.kind, now.pressure_hpa, later.kind) == ("analysis", 985, "forecast")
    assert now.radii[0].quadrants == (185.2, 166.7, 0, 129.6)


def test_a_warning_without_a_month_is_dated_openly_or_refused():
    undated = WARNING.replace(b"31DEC30.", b"")
    given = one(undated, issued=datetime(2031, 1, 1, tzinfo=UTC))
    assert given.fixes == one(WARNING).fixes == one(undated, "jtwc_2030123121.txt").fixes
    assert "the date given" in given.notes[0]
    day = f"{(datetime.now(UTC).day + 12) % 28 + 1:02}".encode()
    with pytest.raises(BadInput, match="--issued"):
        one(undated.replace(b"311800Z", day + b"1800Z"))


def test_two_warnings_in_one_file_are_two_storms():
    both = WARNING + WARNING.replace(b"07P (ORCA)", b"12W")
    assert [(s.id, s.name) for s in read_tracks(both, "f")] == [
        ("SH072031", "ORCA"),
        ("WP122030", ""),
    ]


def test_cma_keeps_its_unit_and_period_and_gives_knots_too():
    storm = one(CMA)
    assert (storm.id, storm.wind_unit, storm.wind_avg_min) == ("0009/3107", "m/s", 2)
    assert [(fix.wind, fix.wind_kt) for fix in storm.fixes] == [(20, 38.9), (None, None)]
    assert places(storm) == [(15, 179.5), (15.5, -178.8)]


def test_seasons_joined_without_a_line_break_are_all_read():
    assert read_tracks(CMA.strip() * 2, "all") == [one(CMA)] * 2


def test_jmas_lopsided_circle_becomes_quadrants_that_hold_it():
    storm = one(JMA)
    gales, storm_force = storm.fixes[0].radii
    assert (storm.id, storm.wind_avg_min, storm.fixes[1].wind) == ("3107", 10, None)
    assert gales.quadrants == (370.4, 370.4, 261.9, 261.9)
    assert storm_force.quadrants == (111.1,) * 4


def test_hurdat_keeps_odd_minutes_and_tells_unknown_from_zero():
    first, last = one(HURDAT).fixes
    assert (first.pressure_hpa, first.radii[0].quadrants) == (None, (185.2, 0, None, 92.6))
    assert (last.time.minute, last.wind, last.lon) == (35, None, 7.5)


def test_ibtracs_never_mixes_agencies():
    usual, chinese = one(IBTRACS), one(IBTRACS, series="cma")
    assert [(f.wind, f.kind) for f in usual.fixes] == [(65, "analysis"), (None, "interpolated")]
    assert (chinese.wind_avg_min, chinese.fixes[0].wind, places(chinese)) == (
        2,
        58,
        [(15.1, 179.6)],
    )
    assert "CMA" in one(IBTRACS.replace(b",65,", b", ,")).notes[0]


def test_an_a_deck_gives_the_past_analyses_and_only_the_last_official_forecast():
    old = deck([(15, 130), (19, 128), (23, 126)], technique="JTWC")
    new = deck([(15, 129), (15, 127)], START + 6 * HOUR, technique="JTWC")
    model = deck([(15, 129), (0, 0), (10, 120)], START + 6 * HOUR, technique="AVNO")
    storm = one(new + model + old)
    assert (places(storm), storm.issued) == ([(15, 130), (15, 129), (15, 127)], START + 6 * HOUR)
    assert places(one(new + model, series="avno")) == [(15, 129), (10, 120)]
    with pytest.raises(BadInput, match="AVNO, JTWC"):
        one(new + model, series="HWRF")


def test_a_deck_that_changes_basin_or_year_is_one_storm():
    eve = datetime(2030, 12, 31, tzinfo=UTC)
    data = deck([(8, 104), (8, 102)], eve, id="WP, 01")
    data += deck([(9, 99)], eve + 24 * HOUR, id="IO, 01")
    storm = one(data, "bwp012031.dat")
    assert (storm.id, len(storm.fixes)) == ("WP012031", 3)


def test_decks_of_two_years_are_two_storms():
    data = deck(TOWARDS_LUZON) + deck(TOWARDS_LUZON, START.replace(year=2032))
    assert [storm.id for storm in read_tracks(data, "all")] == ["WP092031", "WP092032"]


def test_a_best_track_has_minutes_and_needs_only_eight_fields():
    (fix,) = one(b"AL, 09, 2031090107, 35, BEST, 0, 222N, 837W").fixes
    assert (fix.time.minute, fix.lon, fix.wind_kt, fix.pressure_hpa) == (35, -83.7, None, None)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(name):
    data = SAMPLES[name]
    forms = (
        data.replace(b"\n", b"\r\n\r\n"),
        data.replace(b"\n", b"\r"),
        data.decode().encode("utf-16"),
        data.decode().replace(" ", "\N{NO-BREAK SPACE}").encode(),
        "\ufeff台风路径\n".encode() + data,
        gzip.compress(data),
    )
    assert [one(form) for form in forms] == [one(data)] * len(forms)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a typhoon is coming", "not a track file"),
        (deck([(15, 130), (95, 128)]), "line 2: '950N' is no latitude"),
        (deck([(15, 130)]).replace(b"0901", b"0931"), "line 1: '2031093100' is no date"),
        (deck([(15, 130)], wind="9O"), "line 1: the wind '9O' is no number"),
        (deck([(15, 130)]).replace(b"BEST", b""), "line 1: '' is no technique"),
        (CMA[:-40], "cut short"),
        (WARNING[:500], "cut short"),
        (WARNING.replace(b"17.0S", b"17.0"), "a position does not read"),
        (IBTRACS.replace(b"15.5", b"x"), "row 4, LAT"),
        (gzip.compress(CMA)[:-12], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_with_the_place_and_cause(cli, tmp_path, data, cause):
    (tmp_path / "bad.txt").write_bytes(data)
    done = cli("track", tmp_path / "bad.txt", "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "bad.txt" in done.stderr
    assert cause in done.stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_is_refused_or_gives_a_sound_track(name):
    random, outcomes = Random(name), set()
    for _ in range(100):
        try:
            storms = read_tracks(mangled(SAMPLES[name], random), name)
            found = [approach(storm, Site(lat=15, lon=125)) for storm in storms]
        except BadInput as error:
            outcomes.add("refused")
            assert "\n" not in str(error)
            continue
        outcomes.add("read")
        assert to_json([storms, found, geojson(storms, found)])
        for storm in storms:
            times = [fix.time for fix in storm.fixes]
            assert times == sorted(set(times)) != []
            assert all(abs(fix.lat) <= 90 and abs(fix.lon) <= 180 for fix in storm.fixes)
    assert outcomes == {"read", "refused"}


def test_the_map_draws_across_the_date_line_and_not_across_the_world(cli, tmp_path):
    (tmp_path / "b.dat").write_bytes(deck([(-20, 176), (-20, 179), (-20, -176)], wind=120))
    done = cli("track", tmp_path / "b.dat", "--out", tmp_path / "map.png", "--near", "18.1S,178.4E")
    assert done.returncode == 0
    image = Image.open(tmp_path / "map.png").crop((0, 0, picture.WIDTH, picture.HEIGHT))
    row = [image.getpixel((x, picture.HEIGHT // 2 + 48)) for x in (5, picture.WIDTH - 5)]
    colours = {f"#{r:02x}{g:02x}{b:02x}" for _, (r, g, b) in image.getcolors(1 << 20)}
    assert {picture.LAND, picture.WINDS[-1][1]} <= colours
    assert {f"#{r:02x}{g:02x}{b:02x}" for r, g, b in row} == {picture.SEA}


def test_a_track_of_one_fix_is_listed_mapped_and_judged(cli, tmp_path):
    (tmp_path / "b.dat").write_bytes(deck([(15, 130)]))
    outs = ("--out", tmp_path / "map.png", "--out", tmp_path / "map.geojson")
    done = cli("track", tmp_path / "b.dat", *outs, "--near", "15,121.5")
    assert "1 fix," in done.stdout
    assert "Closest:   unknown" in done.stdout
    features = json.loads((tmp_path / "map.geojson").read_text())["features"]
    assert [f["properties"]["shows"] for f in features] == ["winds", "fix", "site", "centre"]


def test_the_command_recommends_a_level_and_the_latest_safe_start(cli, tmp_path, server):
    (tmp_path / "a.dat").write_bytes(deck(TOWARDS_LUZON, technique="JTWC"))
    options = ("--plan", ROOT / "examples/uscg_165_781.md", "--clearance", 12, "--server", server)
    found = json.loads(
        cli("track", tmp_path / "a.dat", "--near", "15,121.5", *options, "--json").stdout
    )
    assert found["assessment"]["level"] == "X-RAY"
    assert found["approaches"][0]["start_by"].startswith("2031-09-02T04:")
