"""Invented tracks and alerts, written as their issuers write them."""

from datetime import UTC, datetime, timedelta

START = datetime(2031, 9, 1, tzinfo=UTC)
HOUR = timedelta(hours=1)
TOWARDS_LUZON = [(15, 130 - 2 * n) for n in range(7)]
"""Due west at 18 km/h, over Polillo at 122 E and onto Luzon at 121.5 E."""


def deck(points, start=START, *, technique="BEST", id="WP, 09", wind=90, miles=(100,) * 4):
    """Return an ATCF deck with a fix every twelve hours, named ORCA."""
    lines = []
    for index, (lat, lon) in enumerate(points):
        lead = 0 if technique == "BEST" else 12 * index
        time = start + (12 * index - lead) * HOUR
        north = f"{abs(lat) * 10:.0f}{'N' if lat >= 0 else 'S'}"
        east = f"{abs(lon) * 10:.0f}{'E' if lon >= 0 else 'W'}"
        radii = ", ".join(map(str, miles))
        lines.append(
            f"{id}, {time:%Y%m%d%H},   , {technique}, {lead}, {north}, {east}, {wind}, 950, TY, "
            f"34, NEQ, {radii}, 0, 0, 0, 0, 0, W, 0, , 0, 0, ORCA,\n"
        )
    return "".join(lines).encode()


WARNING = b"""WTPS31 PGTW 312100
SUBJ/TROPICAL CYCLONE 07P (ORCA) WARNING NR 003//
1. TROPICAL CYCLONE 07P (ORCA) WARNING NR 003
   WARNING POSITION:
   311800Z --- NEAR 16.0S 179.0W
   MAX SUSTAINED WINDS - 060 KT, GUSTS 075 KT
   RADIUS OF 034 KT WINDS - 100 NM NORTHEAST QUADRANT
                            090 NM SOUTHEAST QUADRANT
                            000 NM SOUTHWEST QUADRANT
                            070 NM NORTHWEST QUADRANT
   REPEAT POSIT: 16.0S 179.0W
   12 HRS, VALID AT:
   010600Z --- 17.0S 179.0E
   MAX SUSTAINED WINDS - 030 KT, GUSTS 040 KT
REMARKS:
312100Z POSITION NEAR 16.2S 179.5W.
31DEC30. MINIMUM CENTRAL PRESSURE AT 311800Z IS 985 MB. REFER TO TROPICAL CYCLONE 06S (PIKE)
WARNINGS (WTXS31 PGTW).//
NNNN
"""
CMA = b"""66666 0000    2 0009 3107 0 6 Orca                               20320501
2031090100 2 150 1795  990      20
2031090106 0 155 1812 1000       0   12
"""
JMA = b"""66666 3107  002 0009 3107 0 6                 ORCA              20311013
31090100 002 5 150 1795  950     080     90060 0060 20200 0100         #
31090106 002 6 155 1812 1000     000
"""
HURDAT = b"""AL092031,               ORCA,      2,
20310901, 0000,  , TS, 22.2N,  83.7W,  45, -999,  100,    0, -999,   50,    0,    0,    0,    0
20310901, 0735, L, EX, 23.0N    7.5E, -99, 1002
"""
IBTRACS = b"""SID,BASIN,NAME,ISO_TIME,LAT,LON,IFLAG,USA_WIND,USA_PRES,CMA_LAT,CMA_LON,CMA_WIND
 , , , ,degrees_north,degrees_east, ,kts,mb,degrees_north,degrees_east,kts
2031244N15180,NA,ORCA,2031-09-01 00:00:00,15.0,179.5,O_O,65,980,15.1,179.6,58
2031244N15180,NA,ORCA,2031-09-01 03:00:00,15.5,181.2,P__, , , , ,
"""
SAMPLES = {
    "b.dat": deck(TOWARDS_LUZON[:3]),
    "a.dat": deck(TOWARDS_LUZON[:3], technique="OFCL"),
    "warning.txt": WARNING,
    "cma.txt": CMA,
    "jma.txt": JMA,
    "hurdat.txt": HURDAT,
    "ibtracs.csv": IBTRACS,
}


def cap(
    identifier="a1",
    kind="Alert",
    *,
    sent=START,
    status="Actual",
    refers=(),
    hours=6,
    event="Typhoon",
    area="<circle>15,121.5 50</circle>",
    more="",
):
    references = " ".join(f"met@example.org,{one},2031-01-01T00:00:00-00:00" for one in refers)
    expires = f"<expires>{(sent + hours * HOUR).isoformat()}</expires>" if hours else ""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
<identifier>{identifier}</identifier><sender>met@example.org</sender>
<sent>{sent.isoformat()}</sent><status>{status}</status><msgType>{kind}</msgType>
<scope>Public</scope><references>{references}</references>
<info><category>Met</category><event>{event}</event><urgency>Expected</urgency>
<severity>Severe</severity><certainty>Likely</certainty>{expires}{more}
<area><areaDesc>Coast</areaDesc>{area}</area></info></alert>""".encode()


def mangled(data, random):
    """Return a file with a few bytes cut, swapped in or repeated."""
    pieces = [
        b"",
        b",",
        b"\n",
        b" ",
        b"-",
        b"9",
        b"99999",
        b"nan",
        b"1e9",
        b"\0",
        b"\xff",
        b"<",
        b"S",
    ]
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data) + 1)
        piece = random.choice([*pieces, data[at // 2 : at // 2 + 30]])
        data = data[:at] + piece + data[at + random.choice([0, 1, 1, 4, 40]) :]
    return data
