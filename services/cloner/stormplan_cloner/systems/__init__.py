"""Simulated control tasks, and scripted operators for them."""

from stormplan_cloner.systems.bicycle import Bicycle
from stormplan_cloner.systems.classic import Acrobot, MountainCar
from stormplan_cloner.systems.crane import Crane
from stormplan_cloner.systems.system import System

SYSTEMS: dict[str, type[System]] = {
    "crane": Crane,
    "bicycle": Bicycle,
    "acrobot": Acrobot,
    "mountaincar": MountainCar,
}
