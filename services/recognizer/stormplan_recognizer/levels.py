"""Models from a plan alone: for each actor, a net of what every response level asks of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from stormplan.errors import BadInput
from stormplan.model.goals import GoalSettings
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Link, Step, Task
from stormplan_recognizer.model import Model
from stormplan_recognizer.nets.net import Net, Transition, marking

MAX_LINKED = 6
"""Order is checked within groups of this many steps, which keeps a case's state small."""

Compile = Callable[[Review, Situation], Task]


def level_models(review: Review, hazard: str | None, compile_task: Compile) -> dict[str, Model]:
    """Compile every level of the hazard, and return each actor's model."""
    ladders = review.reading.ladders
    if not ladders:
        raise BadInput("the plan has no response levels to tell apart")
    wanted = hazard or "typhoon"
    ladder = min(ladders, key=lambda ladder: (ladder.hazard != wanted, ladder.hazard is not None))
    declarations = [Declaration(level=level, hazard=hazard) for level in ladder.levels]
    tasks = {
        d.level or "": compile_task(review, Situation(declarations=(d,))) for d in declarations
    }
    ended = (declarations[-1], Declaration(ends=True))
    return models_of(tasks, compile_task(review, Situation(declarations=ended)).steps)


def models_of(tasks: dict[str, Task], afterwards: Iterable[Step] = ()) -> dict[str, Model]:
    """`tasks` are by level, least severe first. Steps for `afterwards` are allowed at any."""
    steps: dict[str, dict[str, list[tuple[Step, bool]]]]
    steps = defaultdict(lambda: {level: [] for level in tasks})
    in_force = set()
    for level, task in tasks.items():
        due = [(step, step.duty.modality == "must") for step in task.steps]
        for step, required in due + [(waiting.step, False) for waiting in task.waiting]:
            in_force.add(step.id)
            if step.actor:
                steps[step.actor][level].append((step, required))
    for step in afterwards:
        if step.actor and step.actor in steps and step.id not in in_force:
            for listed in steps[step.actor].values():
                listed.append((step, False))
    return {
        actor: Model(
            settings=GoalSettings(),
            nets={level: _net(listed, tasks[level].links) for level, listed in by_level.items()},
            origin="plan",
            titles={
                step.id: f"{step.duty.action} {step.duty.object}".strip()
                for listed in by_level.values()
                for step, _ in listed
            },
        )
        for actor, by_level in steps.items()
    }


def renewed(old: Model, new: Model) -> Model:
    """Return `new`, with what `old` has learned from practice about the levels that remain."""
    history = tuple(example for example in old.history if example.goal in new.nets)
    return replace(new, history=history, memory=old.memory)


def _net(steps: Sequence[tuple[Step, bool]], links: Iterable[Link]) -> Net:
    """Give each step a place before and after it, and each link a place between its steps."""
    places = count(2 * len(steps))
    groups = {step.id: {step.id} for step, _ in steps}
    needs, gives = defaultdict(list), defaultdict(list)
    for link in links:
        if link.before in groups and link.after in groups:
            joined = groups[link.before] | groups[link.after]
            if len(joined) <= MAX_LINKED:
                groups |= dict.fromkeys(joined, joined)
                gives[link.before].append(place := next(places))
                needs[link.after].append(place)
    transitions = []
    for index, (step, required) in enumerate(steps):
        ready, done = 2 * index, 2 * index + 1
        inputs, outputs = marking([ready, *needs[step.id]]), marking([done, *gives[step.id]])
        transitions.append(Transition(step.id, inputs, outputs, 1.0 if required else 0.3))
        if not required:
            transitions.append(Transition(None, inputs, outputs))
        if step.timing.every or step.timing.clock:
            transitions.append(Transition(step.id, (done,), (done,), 0.5))
    every = range(0, 2 * len(steps), 2)
    return Net(tuple(transitions), tuple(every), (tuple(place + 1 for place in every),))
