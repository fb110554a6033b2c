"""Checking a user's own problem against a domain."""

import re
from collections import defaultdict
from collections.abc import Iterator

from stormplan.model.pddl import Fault, PlanningTask, conjuncts, read_task
from stormplan.model.pddl.syntax import MAX_FAULTS, Invalid
from stormplan.model.situation import Declaration, Situation
from stormplan_compiler.compiling import compile_task
from stormplan_compiler.provisions import Model


def learned_domain(model: Model, method: str) -> str:
    """Return the review's domain. Levels differ in it only where an officer widened a schema."""
    tops = [
        Declaration(hazard=ladder.hazard or "typhoon", level=ladder.levels[-1])
        for ladder in model.reading.ladders
        if ladder.levels
    ]
    situations = [Situation(declarations=(top,)) for top in tops] or [Situation()]
    return max((compile_task(model, each, method).domain for each in situations), key=len)


def check(domain: str, problem: str, domain_file: str, problem_file: str) -> list[Fault]:
    """Return the faults of syntax, names and types, and the duties that are not fully stated."""
    try:
        task = read_task(domain, problem, domain_file, problem_file)
    except Invalid as error:
        return error.faults
    faults = list(task.warnings)
    text = re.sub(";.*", "", problem).lower()
    for duty, message in _incomplete(task):
        if len(faults) >= MAX_FAULTS:
            break
        places = list(re.finditer(rf"\(\s*(must-\S+|done)\s+{re.escape(duty)}[\s)]", text))
        line = text.count("\n", 0, places[0].start()) + 1 if places else 1
        faults.append(Fault(file=problem_file, line=line, message=message))
    return sorted(faults, key=lambda fault: fault.line)


def _incomplete(task: PlanningTask) -> Iterator[tuple[str, str]]:
    """Yield each duty of the goal that no action could ever perform, for want of a fact."""
    stated: dict[str, set[str]] = defaultdict(set)
    for name, *arguments in task.init:
        stated[arguments[0] if arguments else ""].add(name)
    wanted = {
        f"must-{name}": [
            part[0]
            for part in conjuncts(action.precondition)
            if isinstance(part, tuple) and part[1:2] == ("?duty",)
        ]
        for name, action in task.domain.actions.items()
        if f"must-{name}" in task.domain.predicates
    }
    for goal in conjuncts(task.goal) if wanted else ():
        if not isinstance(goal, tuple) or goal[0] != "done" or goal in task.init:
            continue
        duty = goal[1]
        kinds = sorted(stated[duty] & wanted.keys())
        if not kinds:
            yield duty, f"the goal has {duty}, which no (must-... {duty} ...) gives to anyone"
        elif missing := [name for name in wanted[kinds[0]] if name not in stated[duty]]:
            yield duty, f"{duty} lacks {', '.join(f'({name} {duty} ...)' for name in missing)}"
