"""A level's PDDL by either method, and solving a problem of one's own against it."""

from typing import get_args

from fastapi import APIRouter, Response

from stormplan.model.desk.documents import Document
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Method, Task
from stormplan.text import decode
from stormplan_desk.console.visit import User, Visit, download

router = APIRouter()
SOLVE_SECONDS = 20


def compiled(v: Visit, document: Document, at: str) -> tuple[Review, Task, str]:
    """Compile the latest review at "hazard/level", by default the first level, and say which."""
    if not at and document.ladders:
        at = f"{document.ladders[0].hazard or ''}/{document.ladders[0].levels[0]}"
    hazard, _, level = at.partition("/")
    declared = (Declaration(level=level, hazard=hazard or None),) if level else ()
    review, method = v.sp.desk.review(document.id)[0], v.choice("method", get_args(Method))
    return review, v.sp.compiler.compile(review, Situation(declarations=declared), method), at


@router.get("/plans/{id}/pddl")
def pddl(v: User, id: str) -> Response:
    _, task, at = compiled(v, document := v.sp.desk.document(id), v["at"])
    if v["get"]:
        part = v.choice("get", ("domain", "problem"))
        return download(getattr(task, part), f"{part}.pddl")
    return v.page("pddl", document=document, task=task, at=at, methods=get_args(Method))


@router.post("/plans/{id}/solve")
def solve(v: User, id: str) -> Response:
    (data, name), (review, task, _) = v.file(), compiled(v, v.sp.desk.document(id), v["at"])
    faults, solution = v.sp.compiler.check_problem(review, data, name, task.method), None
    if not any(fault.fatal for fault in faults):
        names = "domain.pddl", name
        solution = v.sp.planner.solve(task.domain, decode(data, name), SOLVE_SECONDS, names=names)
    return v.page("solution", faults=faults, solution=solution)
