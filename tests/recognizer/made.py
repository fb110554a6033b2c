"""Small logs, models and plans for the recognizer's tests."""

import random
from functools import cache

from stormplan.model.duty import Duty
from stormplan.model.goals import EventLog, GoalSettings
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Order, Review
from stormplan_recognizer.learning import learn
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.recognition import Recognition

ROUTES = {
    "evacuate": ("warn", "open shelter", "send buses", "move people", "count heads"),
    "defend": ("warn", "fill bags", "raise dyke", "start pumps", "patrol"),
}
HISTORY = [Example(goal, route) for goal, route in ROUTES.items() for _ in range(8)]


def csv_of(examples):
    rows = (f"c{i},{step},{e.goal}\n" for i, e in enumerate(examples) for step in e.trace)
    return f"case,activity,goal\n{''.join(rows)}".encode()


def log_of(examples):
    return EventLog(csv_of(examples), "log.csv")


def learned(examples=HISTORY, **settings):
    return learn(examples, GoalSettings(**settings))[0]


@cache
def recognition(method="default"):
    return Recognition(learned(method=method), method)


def wander(seed, length):
    """Any steps of either route, and some of neither."""
    steps = [*ROUTES["evacuate"], *ROUTES["defend"], "eat lunch"]
    return random.Random(seed).choices(steps, k=length)


def duty(id, level, action, object, actor="East District", **more):
    return Duty(
        id=id,
        hazard="typhoon",
        level=level,
        actor=actor,
        action=action,
        object=object,
        quote=f"The {actor} shall {action} {object}.",
        section=level,
        phase="level",
        **more,
    )


REVIEW = Review(
    reading=Reading(
        title="District plan",
        ladders=(Ladder(hazard="typhoon", levels=("III", "II", "I")),),
        duties=(
            duty("inspect", "III", "inspect", "the sea walls"),
            duty("repair", "III", "repair", "the sluices"),
            duty("log", "III", "record", "the tide", every="PT6H"),
            duty("pump", "III", "pump", "the tunnel", condition="if the tunnel floods"),
            duty("close", "II", "close", "the schools"),
            duty("recall", "II", "recall", "the boats"),
            duty("hire", "II", "hire", "cranes", modality="may"),
            duty("clear", "I", "clear", "the waterfront"),
            duty("guard", "I", "guard", "the bridge", actor="Police"),
        ),
    ),
    orders=(Order(before="inspect", after="repair"),),
)
