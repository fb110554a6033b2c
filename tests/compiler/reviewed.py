"""A small plan with one of each thing that a review must settle."""

from stormplan.model.reading import Group, Trigger, Unread
from stormplan.model.review import Review
from tests.compiler.made import clause, duty, reading

UNREAD = "All masts down before nightfall."
PLAN = Review(
    reading=reading(
        clause("IV", duty("boats", "Port Office | recall | fishing boats")),
        clause("IV", duty("report", "member units | report | readiness", every="PT6H")),
        clause("III", duty("gates", "Water Bureau | close | the sluice gates", confidence=0.4)),
        clause("III", duty("cranes", " | secure | cranes"), section="4.10"),
        clause("II", text=UNREAD),
        unread=(Unread(quote=UNREAD, section="II", level="II", clause=4),),
        groups=(Group(name="member units"),),
        triggers=(Trigger(hazard=None, level="IV", quote="Gales within 72 hours"),),
    )
)


def by_id(review):
    return {duty.id: duty for duty in review.duties}
