"""Reads CAP 1.1 and 1.2. Real warnings break the schema, so most faults are noted, not refused."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar, get_args

from lxml import etree

from stormplan import xml
from stormplan.errors import BadInput
from stormplan.model.alerts import Alert, AlertArea, AlertInfo, AlertStatus, AlertType, Circle
from stormplan.model.messages import Point

MAX_BYTES = 10_000_000
MAX_REFERENCES = 2000
MAX_FAULTS = 20
_NAMESPACE = re.compile(r"urn:oasis:names:tc:emergency:cap:(1\.[12])")
_CHOICES = {
    "urgency": ("Immediate", "Expected", "Future", "Past", "Unknown"),
    "severity": ("Extreme", "Severe", "Moderate", "Minor", "Unknown"),
    "certainty": ("Observed", "Likely", "Possible", "Unlikely", "Unknown"),
}
_RESPONSES = (
    "Shelter", "Evacuate", "Prepare", "Execute", "Avoid", "Monitor", "Assess", "AllClear", "None",
)  # fmt: skip
S = TypeVar("S", bound=str)


def read_alert(data: bytes, name: str) -> Alert:
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: an alert is at most {MAX_BYTES // 10**6} MB")
    root = xml.parse(data, name)
    found = [one for one in root.iter("{*}alert") if _version(one)]
    if len(found) != 1:
        what = (
            f"holds {len(found)} alerts; send each alone" if found else "is no CAP 1.1 or 1.2 alert"
        )
        hint = "; set a feed as a source" if etree.QName(root).localname in ("rss", "feed") else ""
        raise BadInput(f"{name}: it {what}{hint}")
    try:
        return _alert(_Element(found[0], []), _version(found[0]))
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None


def _version(element: Any) -> str:
    match = _NAMESPACE.fullmatch(etree.QName(element).namespace or "")
    return match[1] if match else ""


class _Element:
    """An element's children by name, with the alert's list of faults."""

    def __init__(self, element: Any, faults: list[str]) -> None:
        self.faults = faults
        self._children: dict[str, list[Any]] = defaultdict(list)
        namespace = element.tag.rpartition("}")[0]
        for child in element.iterchildren(f"{namespace}}}*"):
            self._children[child.tag[len(namespace) + 1 :]].append(child)

    def parts(self, name: str) -> list["_Element"]:
        return [_Element(child, self.faults) for child in self._children[name]]

    def texts(self, name: str) -> list[str]:
        texts = []
        for child in self._children[name]:
            if len(child):
                self.faults.append(f"{name} holds markup; its text was kept")
                texts.append("\n".join(filter(None, map(str.strip, child.itertext()))))
            else:
                texts.append((child.text or "").strip())
        return [text for text in texts if text]

    def text(self, name: str, *, needed: bool = False) -> str:
        text = next(iter(self.texts(name)), "")
        if needed and not text:
            self.faults.append(f"{name} is missing")
        return text

    def essential(self, name: str) -> str:
        """Return a value without which there is no telling whether or what the alert warns."""
        if len(texts := set(self.texts(name))) != 1:
            raise ValueError(f"it must have one {name}, and has {len(texts)}")
        return texts.pop()

    def choice(self, name: str) -> str:
        text = self.text(name, needed=True)
        if not (chosen := _among(text, _CHOICES[name])) and text:
            self.faults.append(f"{name} {text[:40]!r} is not one of CAP's")
        return chosen or "Unknown"

    def time(self, name: str) -> datetime | None:
        if not (text := self.text(name)):
            return None
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(text.upper())
            if time.tzinfo and time.year > 1970:
                # Some issuers write the year 9999 for "until further notice".
                return min(time, datetime(9000, 1, 1, tzinfo=UTC)).astimezone(UTC)
        self.faults.append(f"{name} {text[:40]!r} is no time with a zone, and was left out")
        return None

    def pairs(self, name: str) -> tuple[tuple[str, str], ...]:
        return tuple((part.text("valueName"), part.text("value")) for part in self.parts(name))


def _among(text: str, choices: Sequence[S]) -> S | None:
    return next((choice for choice in choices if choice.casefold() == text.casefold()), None)


def _strictly(alert: _Element, name: str, choices: Sequence[S]) -> S:
    if (chosen := _among(text := alert.essential(name), choices)) is None:
        raise ValueError(f"{name} {text[:40]!r} is none of {', '.join(choices)}")
    return chosen


def _alert(alert: _Element, version: str) -> Alert:
    if (sent := alert.time("sent")) is None:
        raise ValueError(f"sent {alert.essential('sent')[:40]!r} is no time with a zone")
    kind: AlertType = _strictly(alert, "msgType", get_args(AlertType))
    references = _references(alert)
    if kind in ("Update", "Cancel") and not references:
        alert.faults.append(f"this {kind} refers to nothing, so it withdraws nothing")
    scope, infos = alert.text("scope", needed=True), tuple(map(_info, alert.parts("info")))
    return Alert(
        version=version,
        identifier=alert.essential("identifier"),
        sender=alert.essential("sender"),
        sent=sent,
        status=_strictly(alert, "status", get_args(AlertStatus)),
        msg_type=kind,
        scope=scope,
        note=alert.text("note"),
        references=references,
        infos=infos,
        faults=tuple(dict.fromkeys(alert.faults))[:MAX_FAULTS],
    )


def _references(alert: _Element) -> tuple[tuple[str, str], ...]:
    words = " ".join(alert.texts("references")).split()
    if len(words) > MAX_REFERENCES:
        raise ValueError(f"it has over {MAX_REFERENCES:,} references")
    # Some issuers put spaces after the commas, or commas between the references.
    cells = [cell for word in words for cell in word.split(",") if cell]
    references: list[tuple[str, str]] = []
    held: list[str] = []
    for cell in cells:
        if len(held) >= 2 and re.match(r"\d{4}-\d\d-\d\dT", cell):
            references.append((" ".join(held[:-1]), held[-1]))
            held = []
        else:
            held.append(cell)
    if held:
        alert.faults.append("a reference is not sender,identifier,sent")
        references += zip(held[::2], held[1::2], strict=False)
    return tuple(references)


def _info(info: _Element) -> AlertInfo:
    web = info.text("web")
    return AlertInfo(
        language=info.text("language") or "en-US",
        categories=tuple(info.texts("category")),
        event=info.text("event", needed=True),
        responses=tuple(_among(text, _RESPONSES) or text for text in info.texts("responseType")),
        urgency=info.choice("urgency"),
        severity=info.choice("severity"),
        certainty=info.choice("certainty"),
        effective=info.time("effective"),
        onset=info.time("onset"),
        expires=info.time("expires"),
        sender_name=info.text("senderName"),
        headline=info.text("headline"),
        description=info.text("description"),
        instruction=info.text("instruction"),
        web=web if re.match("https?://", web, re.IGNORECASE) else "",
        parameters=info.pairs("parameter"),
        areas=tuple(map(_area, info.parts("area"))),
    )


def _area(area: _Element) -> AlertArea:
    name, geocodes = area.text("areaDesc", needed=True), area.pairs("geocode")
    try:
        polygons = tuple(_polygon(text, area.faults) for text in area.texts("polygon"))
        circles = tuple(map(_circle, area.texts("circle")))
    except ValueError:
        # With a part of its geometry, the alert would seem to be for elsewhere.
        area.faults.append(f"the geometry of {name[:40]!r} cannot be read, and was left out")
        polygons, circles = (), ()
    return AlertArea(name=name, polygons=polygons, circles=circles, geocodes=geocodes)


def _words(text: str) -> list[str]:
    return ",".join(map(str.strip, text.split(","))).split()


def _point(text: str) -> Point:
    north, east, *_ = text.split(",")
    lat, lon = float(north), float(east)
    if not (-90 <= lat <= 90 and -360 <= lon <= 360):
        raise ValueError(text)
    return lat, lon - 360 if lon > 180 else lon + 360 if lon < -180 else lon


def _polygon(text: str, faults: list[str]) -> tuple[Point, ...]:
    points = tuple(map(_point, _words(text)))
    if len(set(points)) < 3:
        raise ValueError(text)
    if points[0] != points[-1]:
        faults.append("a polygon was not closed")
        return *points, points[0]
    return points


def _circle(text: str) -> Circle:
    centre, radius = _words(text)
    if not 0 <= float(radius) <= 20_000:
        raise ValueError(text)
    lat, lon = _point(centre)
    return Circle(lat=lat, lon=lon, radius_km=float(radius))
