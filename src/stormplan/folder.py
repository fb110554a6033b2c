"""The data folder, where a deployment keeps its record and its secrets."""

import os
from pathlib import Path


def data_folder() -> Path:
    if folder := os.environ.get("STORMPLAN_DATA"):
        return Path(folder)
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "stormplan"
