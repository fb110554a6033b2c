"""The weights that `stormplan train advisor` fitted."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from stormplan_advisor.networks.encoders import Floats


@cache
def weights() -> dict[str, Floats]:
    stored = json.loads((files("stormplan_advisor") / "models" / "weights.json").read_bytes())
    return {name: np.array(values) for name, values in stored["weights"].items()}
