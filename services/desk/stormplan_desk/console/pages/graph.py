"""Who does what for whom at one level."""

from collections import Counter

from fastapi import APIRouter, Response

from stormplan.model import graph
from stormplan_desk.console.pages.pddl import compiled
from stormplan_desk.console.visit import User, download
from stormplan_desk.console.wording import typhoon_first

router = APIRouter()
EXPORTS = {"jsonld": graph.json_ld, "graphml": graph.graphml}
DRAWN_PAIRS = 30


@router.get("/plans/{id}/graph")
def knowledge(v: User, id: str) -> Response:
    document, at = v.sp.desk.document(id), v["at"]
    levels = {level for ladder in document.ladders for level in ladder.levels}
    if asked := graph.named(v["q"], levels):
        ladders = typhoon_first(document.ladders)
        hazards = [ladder.hazard or "" for ladder in ladders if asked[0] in ladder.levels]
        hazard = at.partition("/")[0]
        at = f"{hazard if hazard in hazards else hazards[0]}/{asked[0]}"
    _, task, at = compiled(v, document, at)
    if v["get"]:
        kind = v.choice("get", list(EXPORTS))
        return download(EXPORTS[kind](graph.graph(task)), f"duties.{kind}")
    only_level = asked and v["q"].casefold() == asked[0].casefold()
    understood, steps = graph.answer("" if only_level else v["q"], graph.in_force(task))
    steps.sort(key=lambda step: (not step.actor, not step.duty.recipient))
    pairs = Counter(
        (step.actor, step.duty.recipient)
        for step in steps
        if step.actor and step.duty.recipient and step.duty.modality != "must_not"
    )
    drawn = pairs.most_common(DRAWN_PAIRS)
    return v.page(
        "graph",
        document=document,
        at=at,
        understood=understood,
        steps=v.paged(steps, 50),
        pairs=drawn,
        undrawn=len(pairs) - len(drawn),
        sides=[list(dict.fromkeys(pair[side] for pair, _ in drawn)) for side in (0, 1)],
    )
