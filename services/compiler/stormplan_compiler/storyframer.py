"""A baseline in the style of StoryFramer (Hayton et al., KEPS 2017), to compare against.

It goes sentence by sentence. Each verb is an action over its sentence's objects, which needs
`can-` facts and gives a `has-` fact. Its user picks the passage, here the declared level's and
the general sections, and is left to add every other precondition by hand.
"""

from dataclasses import replace

from stormplan.model.task import Need, SetAside, Step, Task
from stormplan_compiler.force import Scope
from stormplan_compiler.pddl import Symbols, problem_text
from stormplan_compiler.state import State
from stormplan_compiler.words import message

DOMAIN = "story"


def _action(verb: str) -> str:
    return (
        f"  (:action {verb}\n    :parameters (?who - character ?what - item)\n"
        f"    :precondition (and (can-{verb} ?who) (can-{verb} ?what))\n"
        f"    :effect (has-{verb} ?who ?what))\n"
    )


def frame(state: State) -> Task:
    model, symbol, verb = state.model, Symbols(), Symbols()
    scopes = [Scope(model, standing) for standing in state.standings]
    ticked = {tick.step for tick in state.situation.ticks}
    steps: dict[str, Step] = {}
    restrictions, repeats = [], []
    facts: dict[str, None] = {}
    for provision in model.provisions:
        duty = provision.duty
        action = verb(duty.action, "verb")
        levels = duty.levels or (duty.level,)
        if not any(
            scope.concerns(provision)
            and (
                scope.whole or scope.standing.level in levels or duty.phase == scope.standing.phase
            )
            for scope in scopes
        ):
            continue
        step = Step(id=duty.id, duty=duty, actor=duty.actor, schema=action, level=duty.level)
        if duty.modality == "must_not":
            restrictions.append(step)
            continue
        who, what = symbol(duty.actor or "someone", "character"), symbol(duty.object, "item")
        goal = f"(has-{action} {who} {what})"
        if goal in steps:
            repeats.append(SetAside(duty=duty, why="duplicate", by=steps[goal].id))
            continue
        able = Need(atom=f"(can-{action} {who})", kind="available", text=duty.actor or "")
        atom = f"({action} {who} {what})"
        steps[goal] = replace(step, atom=atom, needs=(able,), done=duty.id in ticked)
        granted = [f"(can-{action} {what})", *[goal] * (duty.id in ticked)]
        facts |= dict.fromkeys(granted + [able.atom] * (provision.actor not in state.out))
    actions = [name.symbol for name in verb.names] or ["verb"]
    predicates = "".join(
        f"\n    (can-{name} ?x - object) (has-{name} ?who - character ?what - item)"
        for name in actions
    )
    domain = (
        f"(define (domain {DOMAIN})\n  (:requirements :strips :typing)\n"
        f"  (:types character item - object)\n  (:predicates{predicates})\n\n"
        + "\n".join(map(_action, actions))
        + ")\n"
    )
    return Task(
        domain=domain,
        problem=problem_text(DOMAIN, model.reading.title, symbol.declarations(), facts, steps),
        method="storyframer",
        steps=tuple(steps.values()),
        restrictions=tuple(restrictions),
        set_aside=tuple(repeats),
        warnings=(message(model.language, "baseline"),),
        names=(*symbol.names, *verb.names),
    )
