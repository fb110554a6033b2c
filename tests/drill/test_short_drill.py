"""The drill itself, on real servers. Its limit on time is lifted, for the machine may be busy."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.servers import eventually

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
DRILL = [sys.executable, "-m", "drill"]
FAULTS = "kill desk,pause extractor,lose nats-1,flush redis,restart postgres,cut ingest"


def test_a_cluster_keeps_its_record_through_a_fault_of_each_kind(tmp_path):
    words = ["--quick", "--messages=360", f"--only={FAULTS}", "--within=1000"]
    words += [f"--logs={tmp_path}", "--json"]
    ran = subprocess.run([*DRILL, *words], cwd=ROOT, stdout=subprocess.PIPE, timeout=1500)
    result = json.loads(ran.stdout)
    assert (ran.returncode, result["problems"]) == (0, [])
    assert len(result["survived"]) + len(result["skipped"]) == len(FAULTS.split(","))
    assert {fault["kind"] for fault in result["skipped"]} <= {"cut"}
    assert result["compared"] > 10_000


def test_nothing_is_left_of_a_drill_that_is_killed(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()

    def processes():
        listed = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True)
        return [line for line in listed.splitlines() if str(scratch) in line]

    words = [*DRILL, "host", f"--logs={tmp_path}"]
    with subprocess.Popen(words, cwd=ROOT, env=os.environ | {"TMPDIR": str(scratch)}) as drill:
        try:
            eventually(lambda: any("nats-server" in line for line in processes()))
        finally:
            drill.kill()
    eventually(lambda: not processes() and not any(scratch.glob("stormplan-drill-*")))
