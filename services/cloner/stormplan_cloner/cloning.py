"""Learning and describing a clone of either kind."""

from collections.abc import Callable

from stormplan.errors import BadInput
from stormplan.model.cloning import Clone, ClonerFile, CloneSettings, Strategy
from stormplan_cloner import wording
from stormplan_cloner.model import MAX_LEAVES, Model, dump
from stormplan_cloner.reservoir.balance import GLOSSARY
from stormplan_cloner.systems import SYSTEMS

MAX_HORIZON = 200


def learn(
    file: ClonerFile, settings: CloneSettings, check: Callable[[], None] = lambda: None
) -> Clone:
    """`check` raises when the caller has stopped waiting."""
    within(settings.leaves, "leaves", 1, MAX_LEAVES)
    within(settings.horizon, "horizon", 1, MAX_HORIZON)
    if settings.system == "reservoir":
        from stormplan_cloner.reservoir import learning as reservoir
        from stormplan_cloner.reservoir.records import read_days

        model, notes = reservoir.learn(read_days(file), settings, check)
    else:
        from stormplan_cloner.control import learning, trials

        if settings.capacity is not None:
            raise BadInput("only a reservoir has a capacity; add --system reservoir")
        model, notes = learning.learn(file, settings)
        usually = settings.system and SYSTEMS[settings.system].defaults.optimise
        if usually if settings.optimise is None else settings.optimise:
            model = trials.optimise(model, check)
            notes.append(
                "Its numbers were then optimised in the simulator, keeping tree and signs."
            )
    return Clone(data=dump(model), strategies=strategies(model), notes=tuple(notes))


def strategies(model: Model) -> tuple[Strategy, ...]:
    return tuple(wording.numeric(rule, GLOSSARY if model.reservoir else ()) for rule in model.rules)


def within(value: int | None, name: str, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise BadInput(f"{name} is {value}; give {least} to {most:,}")
