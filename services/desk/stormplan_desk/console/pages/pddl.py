"""A level's plan and PDDL by either method, and solving a problem of one's own against it."""

import re
from threading import Lock
from typing import get_args

from cachetools import LRUCache, cached
from fastapi import APIRouter, Response

from stormplan.client import Client
from stormplan.model.desk.documents import Document
from stormplan.model.plan import Format
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Method, Task
from stormplan.text import decode
from stormplan_desk.console.visit import User, Visit, download
from stormplan_desk.console.wording import typhoon_first

router = APIRouter()
SOLVE_SECONDS = 20
_TITLE = re.compile(r"^ *\(must-\S+ (\S+) [^;\n]*; (.+)", re.MULTILINE)
"""A compiled problem says in a comment what each duty is."""
FORMATS: tuple[Format, ...] = ("html", "xlsx")


def compiled(v: Visit, document: Document, at: str) -> tuple[Review, Task, str]:
    """Compile the latest review at "hazard/level", by default the first level, and say which."""
    if not at and document.ladders:
        ladder = typhoon_first(document.ladders)[0]
        at = f"{ladder.hazard or ''}/{ladder.levels[0]}"
    return *_compile(v.sp, document, at, v.choice("method", get_args(Method))), at


@cached(LRUCache(8), key=lambda sp, *asked: asked, lock=Lock())
def _compile(sp: Client, document: Document, at: str, method: Method) -> tuple[Review, Task]:
    hazard, _, level = at.partition("/")
    declared = (Declaration(level=level, hazard=hazard or None),) if level else ()
    review = sp.desk.review(document.id, document.version)[0]
    return review, sp.compiler.compile(review, Situation(declarations=declared), method)


@router.get("/plans/{id}/pddl")
def pddl(v: User, id: str) -> Response:
    _, task, at = compiled(v, document := v.sp.desk.document(id), v["at"])
    if v["format"]:
        kind, plan = v.choice("format", FORMATS), v.sp.planner.schedule(task, zone=str(v.zone))
        return download(v.sp.planner.render(task, plan, kind), f"plan-{task.method}.{kind}")
    if v["get"]:
        part = v.choice("get", ("domain", "problem"))
        return download(getattr(task, part), f"{part}.pddl")
    return v.page("pddl", document=document, task=task, at=at, methods=get_args(Method))


@router.post("/plans/{id}/solve")
def solve(v: User, id: str) -> Response:
    (data, name), (review, task, _) = v.file(), compiled(v, v.sp.desk.document(id), v["at"])
    faults, solution = v.sp.compiler.check_problem(review, data, name, task.method), None
    problem = decode(data, name)
    if not any(fault.fatal for fault in faults):
        names = "domain.pddl", name
        solution = v.sp.planner.solve(task.domain, problem, SOLVE_SECONDS, names=names)
    titles = dict(_TITLE.findall(problem))
    return v.page("solution", faults=faults, solution=solution, titles=titles)
