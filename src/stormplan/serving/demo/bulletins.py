"""The demo's invented track, alerts and reservoir record, in the formats that real ones have."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import numpy as np

MARK = "[DEMO 模拟]"
CAPACITY = 100


def deck(track: Sequence[Sequence[float]], hour: int, now: datetime) -> bytes:
    """Write the track in ATCF as it stands at `hour` of the replay, which is dated `now`.

    Every bulletin has the same times, so it replaces the last, and the storm outruns the clock.
    """
    hours, *columns = zip(*track, strict=True)
    lines = []
    for lead in range(-48, 49, 12):
        lat, lon, knots = (np.interp(hour + lead, hours, column) for column in columns)
        time, knots = now + timedelta(hours=min(lead, 0)), round(knots)
        technique, miles = "BEST" if lead < 0 else "JTWC", ", ".join([str(knots + 30)] * 4)
        lines.append(
            f"WP, 89, {time:%Y%m%d%H}, , {technique}, {max(lead, 0)}, {lat * 10:.0f}N, "
            f"{lon * 10:.0f}E, {knots}, {1015 - knots * 2 // 3}, TY, 34, NEQ, {miles}, "
            "0, 0, 0, 0, 0, W, 0, , 0, 0, DEMO,\n"
        )
    return "".join(lines).encode()


def alert(number: int, headline: str, instruction: str, area: str, now: datetime) -> bytes:
    """Write a CAP exercise that replaces the one before it."""
    sent = now.isoformat(timespec="seconds")
    replaces = f"<references>demo,demo-{number - 1},{sent}</references>" * bool(number)
    return f"""<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
        <identifier>demo-{number}</identifier><sender>demo</sender><sent>{sent}</sent>
        <status>Exercise</status><msgType>{"Update" if number else "Alert"}</msgType>
        <scope>Public</scope>{replaces}
        <info><category>Met</category><event>Typhoon</event><urgency>Expected</urgency>
        <severity>Severe</severity><certainty>Likely</certainty>
        <headline>{MARK} {headline}</headline><instruction>{instruction}</instruction>
        <area><areaDesc>海滨市</areaDesc><polygon>{area}</polygon></area></info></alert>""".encode()


def reservoir_record() -> bytes:
    """Write three years of an operator who releases more when the lake is high."""
    rng, storage, rows = np.random.default_rng(0), 50.0, ["date,inflow,storage,release"]
    for day in range(3 * 365):
        inflow = 1.2 * rng.lognormal(sigma=1.0)
        release = 0.02 * storage + 0.3 * inflow + 0.25 * max(storage - 65, 0)
        release = max(release * rng.uniform(0.9, 1.1), storage + inflow - CAPACITY)
        rows.append(f"{date(2020, 1, 1) + timedelta(day)},{inflow:.2f},{storage:.2f},{release:.2f}")
        storage += inflow - release
    return "\n".join(rows).encode()
