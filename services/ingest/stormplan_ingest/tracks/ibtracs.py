"""IBTrACS, whose rows hold every agency's figures side by side. One agency's are read."""

import math
from collections import defaultdict
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.storms import Fix, Storm, WindRadii
from stormplan.tables import Table, read_table
from stormplan_ingest.tracks import fields

AGENCIES = {
    "USA": 1, "TOKYO": 10, "CMA": 2, "HKO": 10, "KMA": 10, "NEWDELHI": 3,
    "REUNION": 10, "BOM": 10, "NADI": 10, "WELLINGTON": 10,
}  # fmt: skip
"""The minutes over which each averages its winds."""
_ALIASES = {"JTWC": "USA", "NHC": "USA", "JMA": "TOKYO", "IMD": "NEWDELHI"}
_SIDES = {
    knots: [f"R{knots}_{side}" for side in ("NE", "SE", "SW", "NW")] for knots in (34, 50, 64)
}
_CIRCLES = {knots: [f"R{knots}_{part}" for part in ("DIR", "LONG", "SHORT")] for knots in (30, 50)}


def read(data: bytes, name: str, series: str = "") -> list[Storm]:
    agency = _ALIASES.get(series, series or "USA")
    if agency not in AGENCIES:
        raise BadInput(f"{name}: {series[:20]} is no series; use one of {', '.join(AGENCIES)}")
    # The default keeps the rows' own positions, which every row has.
    lat, lon = ("LAT", "LON") if agency == "USA" else (f"{agency}_LAT", f"{agency}_LON")
    radii = [part for parts in (*_SIDES.values(), *_CIRCLES.values()) for part in parts]
    own = [f"{agency}_{part}" for part in ("PRES", "STATUS", *radii)]
    optional = ("NAME", "NATURE", "IFLAG", "TRACK_TYPE", *own, *(f"{a}_WIND" for a in AGENCIES))
    table = _placed(
        read_table(data, name, ("SID", "ISO_TIME", lat, lon), optional, others=False), lat
    )

    def cells(column: str) -> list[str]:
        return table.columns.get(column) or [""] * len(table)

    def figures(column: str) -> list[str]:
        numbers = table.numbers(column, gaps=True) if any(cells(column)) else []
        return ["" if math.isnan(one) else repr(one) for one in numbers] or cells(column)

    winds, pressures = figures(f"{agency}_WIND"), figures(f"{agency}_PRES")
    sides = {
        k: [*zip(*(cells(f"{agency}_{p}") for p in ps), strict=True)] for k, ps in _SIDES.items()
    }
    circles = {
        k: [*zip(*(cells(f"{agency}_{p}") for p in ps), strict=True)] for k, ps in _CIRCLES.items()
    }
    stages, natures, flags = cells(f"{agency}_STATUS"), cells("NATURE"), cells("IFLAG")
    places = zip(table.times("ISO_TIME"), table.numbers(lat), table.numbers(lon), strict=True)
    rows: dict[str, dict[int, Fix]] = defaultdict(dict)
    for index, (time, north, east) in enumerate(places):
        try:
            (north, east), wind = fields.position(north, east), fields.wind(winds[index])
            if not 1800 <= time.year < 2200:
                raise ValueError(f"{time.year} is no year of a storm")
            reach: list[WindRadii] = []
            for knots, miles in circles.items():
                reach += fields.lopsided(knots, *miles[index])
            for knots, miles in sides.items():
                reach += fields.radii(knots, *miles[index])
            rows[table.columns["SID"][index]][index] = Fix(
                time=time.replace(second=0, microsecond=0),
                lat=north,
                lon=east,
                wind=wind,
                wind_kt=wind,
                pressure_hpa=fields.pressure(pressures[index]),
                stage=stages[index] or natures[index],
                kind="interpolated" if flags[index] and "O" not in flags[index] else "analysis",
                radii=tuple(reach),
            )
        except ValueError as error:
            raise fields.located(name, table.rows[index], error) from None
    names = cells("NAME")
    return [
        Storm(
            id=id,
            name=names[max(fixes)],
            agency=agency,
            format="ibtracs",
            wind_avg_min=AGENCIES[agency],
            fixes=fields.in_order(fixes.values()),
            notes=_notes(table, agency, fixes),
        )
        for id, fixes in rows.items()
    ]


def _placed(table: Table, lat: str) -> Table:
    """Return the rows that have a position, which the row of units does not."""
    pairs = enumerate(zip(table.columns["SID"], table.columns[lat], strict=True))
    if not (kept := [i for i, (id, north) in pairs if id and north]):
        raise BadInput(f"{table.name}: no row has a value for {lat}")
    columns = {c: [cells[i] for i in kept] for c, cells in table.columns.items()}
    return replace(table, columns=columns, rows=[table.rows[i] for i in kept])


def _notes(table: Table, agency: str, fixes: dict[int, Fix]) -> tuple[str, ...]:
    def holds(column: str, text: str = "") -> bool:
        cells = table.columns.get(column)
        return any(cells[i] and text in cells[i] for i in fixes) if cells else False

    notes = ["This is a side branch of another track."] if holds("TRACK_TYPE", "spur") else []
    if not any(fix.wind for fix in fixes.values()):
        others = ", ".join(other for other in AGENCIES if holds(f"{other}_WIND"))
        notes.append(f"The series {agency} has no winds; those that have: {others or 'none'}.")
    return tuple(notes)
