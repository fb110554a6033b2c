"""`stormplan solve` and `stormplan validate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, read_file, working, write_file
from stormplan.errors import BadInput, NoPlan
from stormplan.model.pddl.syntax import MAX_CHARACTERS
from stormplan.text import decode
from stormplan_planner.solving.limits import MEMORY, SECONDS

Domain = Annotated[Path, typer.Argument(metavar="DOMAIN", help="The PDDL domain.")]
Problem = Annotated[Path, typer.Argument(metavar="PROBLEM", help="The PDDL problem.")]


def solve(
    domain: Domain,
    problem: Problem,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the plan here.")] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="Then give up.")] = SECONDS,
    memory_limit: Annotated[int, typer.Option(metavar="MIB", help="For each process.")] = MEMORY,
    optimal: Annotated[bool, typer.Option("--optimal", help="Find a cheapest plan.")] = False,
    server: Server = None,
    json: Json = False,
) -> None:
    """Solve any classical PDDL problem, with ADL, action costs and derived predicates."""
    texts = read_text(domain), read_text(problem)
    if out and out.resolve() in (domain.resolve(), problem.resolve()):
        raise BadInput(f"{out}: the plan would overwrite its own input; name another file")
    with stormplan.connect(server) as sp, working("Solving"):
        solution = sp.planner.solve(
            *texts,
            time_limit,
            memory_limit=memory_limit,
            optimal=optimal,
            names=(file_name(domain), file_name(problem)),
        )
    for warning in solution.warnings:
        print(f"stormplan: warning: {warning}", file=sys.stderr)
    text = "".join(f"{action}\n" for action in solution.actions)
    if out and solution.status == "solved":
        write_file(out, text)
    if json:
        print_json(solution)
    if solution.status != "solved":
        verdict = "proved unsolvable" if solution.status == "unsolvable" else "gave up"
        raise NoPlan(f"{file_name(problem)}: {verdict}: {solution.reason}")
    if not json:
        size = f"{len(solution.actions)} actions, cost {solution.cost:.10g}"
        print(f"{'' if out else text}; {size}, by {solution.engine}, validated")


def validate(
    domain: Domain,
    problem: Problem,
    plan: Annotated[Path, typer.Argument(metavar="PLAN", help="One ground action a line.")],
    server: Server = None,
    json: Json = False,
) -> None:
    """Check a plan against a PDDL problem, and say where it fails."""
    with stormplan.connect(server) as sp:
        verdict = sp.planner.validate(
            read_text(domain),
            read_text(problem),
            read_text(plan),
            names=(file_name(domain), file_name(problem), file_name(plan)),
        )
    if json:
        print_json(verdict)
    if not verdict.valid:
        raise NoPlan(f"{file_name(plan)}: {verdict.reason}")
    if not json:
        print(f"The plan is valid, and costs {verdict.cost:.10g}.")


def read_text(path: Path) -> str:
    return decode(read_file(path, 2 * MAX_CHARACTERS), str(path))
