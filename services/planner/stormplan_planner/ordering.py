"""Which of a task's steps can be done and after which others, and what blocks the rest."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.pddl import And, Atom, PlanningTask, read_task, show
from stormplan.model.plan import Cause
from stormplan.model.task import Step, Task
from stormplan_planner.solving.chaining import Closure, close, goal_facts, is_monotone
from stormplan_planner.solving.limits import Limits
from stormplan_planner.solving.matching import TooManyMatches
from stormplan_planner.solving.space import StateSpace

MAX_CAUSES = 8


@dataclass(frozen=True)
class Ordering:
    solved: PlanningTask
    """The task, without the goals that cannot be reached."""
    steps: list[Step]
    after: dict[str, list[str]]
    done: list[Step]
    blocked: list[tuple[Step, tuple[Cause, ...]]]
    partial_problem: str


def order(task: Task, limits: Limits) -> Ordering:
    """Solve as much of a task as can be. No step undoes another, so no partial plan does more."""
    pddl = read_task(task.domain, task.problem)
    space = StateSpace(pddl)
    goals = goal_facts(space)
    if goals is None or not is_monotone(space):
        raise BadInput("a checklist needs a goal that is a list of facts; use `stormplan solve`")
    try:
        closure = close(space, limits)
    except TooManyMatches:
        raise BadInput("the problem allows too many actions; use `stormplan solve`") from None

    wanted, fired = set(goals), {rule.action: n for n, rule in enumerate(closure.fired)}
    asked: dict[Atom, list[Step]] = defaultdict(list)
    done, blocked = [], []
    missing = dict.fromkeys(goal for goal in goals if not closure.reaches(goal))
    unexplained = dict(missing)
    for step in task.steps:
        action = atom_of(step.atom)
        effects = closure.fired[fired[action]].adds if action in fired else _effects(pddl, action)
        # A user's own problem may start with a step done, or not ask for it.
        if step.done or (effects and not step.ticks and pddl.init.issuperset(effects)):
            done.append(step)
        elif action in fired:
            asked[action].append(step)
        elif not wanted.isdisjoint(effects):
            blocked.append(step)
            for effect in effects:
                unexplained.pop(effect, None)
    own = (fired[a] for a in asked if not wanted.isdisjoint(closure.fired[fired[a]].adds))
    names = {name.symbol: name.text for name in task.names}
    blocked += [stand_in(show(goal), names) for goal in unexplained]

    steps: list[Step] = []
    after: dict[str, list[str]] = {}
    performers: dict[Atom, str] = {}
    links = defaultdict(list)
    for link in task.links:
        links[link.after].append(link.before)
    for rule in closure.plan(goals, own):
        providers = (closure.provider[fact] for fact in rule.needs if fact in closure.provider)
        causal = [performers[closure.fired[provider].action] for provider in providers]
        for step in asked.get(rule.action) or [stand_in(show(rule.action), names)]:
            stated = (other for other in links[step.id] if other in after)
            after[step.id] = list(dict.fromkeys((*stated, *causal)))
            performers.setdefault(rule.action, step.id)
            steps.append(step)

    kept = tuple(goal for goal in goals if goal not in missing)
    solved = replace(pddl, goal=And(kept)) if missing else pddl
    partial = _with_goal(task.problem, kept) if missing else ""
    return Ordering(solved, steps, after, done, _causes(blocked, closure), partial)


def atom_of(text: str) -> Atom:
    return tuple(text[1:-1].lower().split())


def stand_in(atom: str, names: Mapping[str, str]) -> Step:
    """Return a step for an action or goal of the user's own problem, which no clause sets."""
    name, *arguments = atom_of(atom)
    duty = Duty(id=atom, action=name, object=", ".join(names.get(a, a) for a in arguments))
    return Step(id=atom, duty=duty, atom=atom)


def _effects(task: PlanningTask, action: Atom) -> Sequence[Atom]:
    schema = task.domain.actions.get(action[0]) if action else None
    if schema is None:
        return []
    values = dict(zip(dict(schema.parameters), action[1:], strict=False))
    return [tuple(values.get(word, word) for word in effect.atom) for effect in schema.effects]


def _causes(blocked: Sequence[Step], closure: Closure) -> list[tuple[Step, tuple[Cause, ...]]]:
    """Follow each step's unmet needs back to those that no step was to provide."""
    unmet = {
        step.id: [need for need in step.needs if not closure.reaches(atom_of(need.atom))]
        for step in blocked
    }
    waits = {
        step: [need.text for need in needs if need.kind == "link" and need.text in unmet]
        for step, needs in unmet.items()
    }
    causes: dict[str, list[Cause]] = {}
    for step in TopologicalSorter(waits).static_order():
        found = {
            (need.kind, need.text): Cause(kind=need.kind, text=need.text)
            for need in unmet[step]
            if need.kind != "link" or need.text not in unmet
        }
        inherited = {
            (root.kind, root.text): replace(root, through=other)
            for other in waits[step]
            for root in causes[other]
            if (root.kind, root.text) not in found
        }
        causes[step] = [*found.values(), *inherited.values()][:MAX_CAUSES]
    return [
        (step, tuple(causes[step.id]) or (Cause(kind="other", text=step.atom),)) for step in blocked
    ]


def _with_goal(problem: str, goals: Sequence[Atom]) -> str:
    text = re.sub(";.*", lambda comment: " " * len(comment[0]), problem)
    start = end = next(re.finditer(r"\(\s*:goal\b", text, re.IGNORECASE)).start()
    depth = 0
    for bracket in re.compile("[()]").finditer(text, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            end = bracket.end()
            break
    facts = "".join(f"\n    {show(goal)}" for goal in goals)
    return f"{problem[:start]}(:goal (and{facts})){problem[end:]}"
