"""A declared level as a CAP 1.2 message."""

import re
from datetime import UTC, datetime

from lxml import etree
from lxml.builder import ElementMaker

from stormplan.errors import BadInput
from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import Incident
from stormplan.model.language import Language, lexicon
from stormplan.model.situation import Declaration
from stormplan.model.storms import Site
from stormplan_desk import limits

NAMESPACE = "urn:oasis:names:tc:emergency:cap:1.2"
SEVERITIES = ("Extreme", "Severe", "Moderate", "Minor")
"""From a ladder's top level down."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def export(
    incident: Incident,
    plan: Document,
    site: Site | None,
    *,
    sender: str,
    area: str = "",
    hazard: str = "",
    public: bool = False,
) -> bytes:
    """Return the hazard's last declaration: an Alert, an Update of the earlier ones, or a Cancel.

    It is made from the record alone, so exporting it again gives the same message.
    """
    if not re.fullmatch(r"[^\s,<&\x00-\x1f]+", limits.text(sender, "the sender")):
        raise BadInput("CAP allows no space, comma, < or & in a sender; use an e-mail address")
    *earlier, (number, last) = _response(incident, hazard.strip().casefold())
    language: Language = "zh" if plan.language == "zh" else "en"
    words, ends = lexicon(language, "alerts"), _ends(last)
    references = [f"{sender},{_name(incident, n)},{_time(incident, one)}" for n, one in earlier]
    named = words["hazards"].get(last.hazard or "", last.hazard or "")
    event = words["event"].format(hazard=named).strip()
    level = last.level or ""
    spelled = words["level"].format(level=level) if re.fullmatch("[IV]+|[0-9]", level) else level
    headline = words["ends" if ends else "starts"].format(
        incident=incident.name, event=event, level=spelled
    )
    where = _elements(
        areaDesc=limits.text(area, "the area", needed=False) or plan.title or plan.name
    )
    if site:
        where += _elements(circle=f"{site.lat:.4f},{site.lon:.4f} {site.radius_km:.1f}")
    info = E.info(
        *_elements(
            language=words["tag"],
            category="Met" if last.hazard in words["hazards"] else "Safety",
            event=event,
            responseType="AllClear" if ends else "Execute",
            urgency="Past" if ends else "Immediate",
            severity="Minor" if ends else _severity(plan, last),
            certainty="Observed",
            headline=headline,
            description=words["under"].format(plan=plan.title or plan.name),
        ),
        *([E.parameter(*_elements(valueName="level", value=level))] if level and not ends else []),
        E.area(*where),
    )
    head = _elements(
        identifier=_name(incident, number),
        sender=sender,
        sent=_time(incident, last),
        status="Exercise" if incident.drill else "Actual",
        msgType="Cancel" if ends else "Update" if earlier else "Alert",
        scope="Public" if public else "Restricted",
        restriction="" if public else words["restriction"],
        references=" ".join(references),
        incidents=incident.id,
    )
    data: bytes = etree.tostring(
        E.alert(*head, info), xml_declaration=True, encoding="UTF-8", pretty_print=True
    )
    return data


def _response(incident: Incident, hazard: str) -> list[tuple[int, Declaration]]:
    """Return the numbered declarations of a hazard's last response, and of those it took over."""
    responses: dict[str | None, list[tuple[int, Declaration]]] = {}
    chosen: list[tuple[int, Declaration]] = []
    for number, one in enumerate(incident.situation.declarations, 1):
        own = responses.pop(one.hazard, [])
        taken = responses.pop(one.converts, []) if one.converts else []
        chain = [*own, *taken, (number, one)]
        if not _ends(one):
            responses[one.hazard] = chain
        if (hazard in ("", one.hazard) or one.hazard is None) and (own or not _ends(one)):
            chosen = chain
    if not chosen:
        of = f" for {hazard[:40]}" if hazard else ""
        raise BadInput(f"no level has been declared{of} in {incident.name}")
    return chosen


def _ends(declaration: Declaration) -> bool:
    return declaration.ends or declaration.level == "preparedness"


def _severity(plan: Document, declaration: Declaration) -> str:
    for ladder in plan.ladders:
        if ladder.hazard in (declaration.hazard, None) and declaration.level in ladder.levels:
            return SEVERITIES[min(ladder.levels[::-1].index(declaration.level), 3)]
    return "Unknown"


def _name(incident: Incident, number: int) -> str:
    return f"stormplan-{incident.id}-{number}"


def _time(incident: Incident, declaration: Declaration) -> str:
    """CAP forbids "Z", and spells UTC -00:00."""
    time: datetime = declaration.at or incident.opened
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}-00:00"


def _elements(**texts: str) -> list[object]:
    return [E(name, _NOT_XML.sub(" ", text)) for name, text in texts.items() if text]
