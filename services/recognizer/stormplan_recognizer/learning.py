"""Making a model from a history, from given nets, or from both."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from stormplan.errors import BadInput
from stormplan.model.goals import GoalSettings
from stormplan_recognizer.model import Model, check
from stormplan_recognizer.nets.automaton import (
    MAX_STATES,
    TooLarge,
    Unusable,
    expand_parts,
    play_out,
)
from stormplan_recognizer.nets.discovery import discover
from stormplan_recognizer.nets.net import Example, Net, by_goal
from stormplan_recognizer.scoring.calibration import calibrate
from stormplan_recognizer.spelling import unified


def learn(
    history: Sequence[Example], settings: GoalSettings, given: Mapping[str, Net] | None = None
) -> tuple[Model, list[str]]:
    """Return the model, and warnings about spellings and about nets that had to be replaced."""
    # To the published method an activity is an opaque string.
    history, warnings = (history, []) if settings.method == "paper" else unified(history)
    groups, given = by_goal(history), given or {}
    goals = sorted({*groups, *given})
    check(settings, goals, history)
    nets = {}
    for goal in goals:
        nets[goal], warning = usable_net(goal, groups.get(goal, []), settings, given.get(goal))
        warnings += [warning] if warning else []
    weighed = settings.method == "default" and len(groups) == len(goals)
    if weighed or settings.method == "paper" or not history:
        calibration = calibrate(history, goals) if weighed else None
    else:
        calibration, bare = None, ", ".join(goal for goal in goals if goal not in groups)
        warnings.append(f"no trace reaches {bare}, so the probabilities rest on the nets")
    model = Model(
        settings=settings,
        nets=nets,
        origin="nets" if given else "log",
        history=tuple(history),
        calibration=calibration,
    )
    return model, warnings


def usable_net(
    goal: str, examples: Sequence[Example], settings: GoalSettings, given: Net | None = None
) -> tuple[Net, str]:
    """Return the goal's net or, with the reason, a directly-follows net that stands in for it."""
    net = given or discover(examples, settings.miner, settings.keep)
    if given is None and settings.miner == "dfm" and len(net.transitions) < MAX_STATES:
        return net, ""
    try:
        automata(net)
    except Unusable as error:
        fault = f"the net of goal {goal} {error}"
        source, keep = "traces", settings.keep
        if isinstance(error, TooLarge) and not examples:
            examples = [Example(goal, trace) for trace in play_out(net)]
            source, keep = "random runs", 1.0
        if not examples or (given and not isinstance(error, TooLarge)):
            raise BadInput(f"{fault}; check that it is sound") from None
        net = discover(examples, "dfm", keep)
        if len(net.places) > MAX_STATES:
            raise BadInput(f"{fault}; use fewer distinct activities") from None
        return net, f"{fault}, so the directly-follows net of its {source} stands in for it"
    return net, ""


automata = lru_cache(32)(expand_parts)
"""Learning checks that a net can be expanded, and recognition then needs the expansion."""
