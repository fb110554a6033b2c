"""The entries of an RSS or Atom feed."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from lxml import etree

from stormplan import xml
from stormplan.errors import BadInput
from stormplan.model.messages import Point, Post
from stormplan_ingest.sources.follower import digest
from stormplan_ingest.sources.markup import plain

CAP_TYPES = ("application/cap+xml", "application/common-alerting-protocol+xml")
_ALERTS = [f"{{urn:oasis:names:tc:emergency:cap:{version}}}alert" for version in ("1.1", "1.2")]


@dataclass(frozen=True, slots=True)
class Entry:
    mark: str
    """Changes whenever the entry does. GDACS keeps one `guid` through a storm's episodes."""
    post: Post
    alert: bytes = b""
    """A CAP alert that it holds."""
    alert_link: str = ""
    """A link that it says is to one."""
    link: str = ""


def entries(data: bytes, url: str) -> list[Entry]:
    """Return the entries, the oldest first. A lone CAP alert counts as a feed of one."""
    root = xml.parse(data, "the feed")
    if root.tag in _ALERTS:
        return [Entry(digest(data), Post(), alert=data)]
    if (name := etree.QName(root).localname) not in ("rss", "feed", "RDF"):
        raise BadInput(f"the answer is <{name}>, not an RSS or Atom feed")
    items = list(root.iter("{*}item", "{*}entry"))
    ids = Counter(_text(item, "id", "guid") for item in items)
    found = [_entry(item, url, ids) for item in reversed(items)]
    return sorted(found, key=lambda e: e.post.time or datetime.min.replace(tzinfo=UTC))


def _entry(item: etree._Element, url: str, ids: Counter[str]) -> Entry:
    links = [
        (link.get("href") or link.get("url") or (link.text or "").strip(), link)
        for link in item.iterchildren("{*}link", "{*}enclosure", "{*}cap")
    ]
    typed = [at for at, e in links if e.get("type") in CAP_TYPES or str(e.tag).endswith("}cap")]
    usual = [at for at, e in links if e.get("rel", "alternate") == "alternate"]
    alert_link, link = (_absolute(url, next(filter(None, some), "")) for some in (typed, usual))
    title = _text(item, "title")
    body = _text(item, "summary", "description", "content", "encoded")
    text = body if body.startswith(title) else f"{title}\n{body}".strip()
    id = _text(item, "id", "guid")
    post = Post(
        id=id or link or text[:200],
        text=text,
        time=_time(_text(item, "updated", "pubDate", "published", "date")),
        author=_text(item, "author", "creator"),
        at=_point(_text(item, "point")),
        # Many entries may share a link, and a careless feed's an id: those replace nothing.
        edited=bool(id) and ids[id] == 1,
    )
    alert = next(item.iter(*_ALERTS), None)
    held = b"" if alert is None else etree.tostring(alert, encoding="utf-8", with_tail=False)
    return Entry(digest(etree.tostring(item, with_tail=False)), post, held, alert_link, link)


def _text(item: etree._Element, *names: str) -> str:
    """Return the text of the first of these children that has any."""
    for child in (child for name in names for child in item.iterchildren(f"{{*}}{name}")):
        name = etree.QName(child).localname
        text = etree.tostring(child, method="text", encoding="unicode", with_tail=False)
        html = child.get("type") == "html" or name in ("description", "encoded")
        if text := plain(text) if html else " ".join(text.split()):
            return text
    return ""


def _absolute(base: str, link: str) -> str:
    with suppress(ValueError):
        return link and urljoin(base, link)
    return link


def _time(text: str) -> datetime | None:
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            time = parse(text)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _point(text: str) -> Point | None:
    with suppress(ValueError):
        lat, lon = map(float, text.split())
        if abs(lat) <= 90 and abs(lon) <= 360:
            return lat, lon if abs(lon) <= 180 else (lon + 180) % 360 - 180
    return None
