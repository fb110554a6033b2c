"""No file makes a reader take more than a bounded memory and time."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files.hostile import CASES


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_each_hostile_file_is_refused_for_its_own_cause_within_the_caps():
    command = [sys.executable, "-m", "tests.files.hostile"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    outcomes = dict(map(json.loads, done.stdout.splitlines()))
    assert outcomes.keys() == CASES.keys(), done.stderr
    assert {name: said for name, said in outcomes.items() if CASES[name][2] not in said} == {}
