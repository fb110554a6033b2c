import sys
from dataclasses import replace
from random import Random

import pytest

from benchmarks import __main__ as runner
from benchmarks import interfaces
from benchmarks.harness import Cost, Report
from benchmarks.interfaces import series, texts
from benchmarks.interfaces.measuring import Row, measure


def test_a_missed_must_or_a_crash_fails_the_run_and_the_last_line_names_it(monkeypatch, capsys):
    def slow(report):
        report.must("speed", 1, at_least=2)
        report.aim("more speed", 1, at_least=3)
        raise RuntimeError

    monkeypatch.setattr("benchmarks.startup.run", slow)
    monkeypatch.setattr(runner, "apart", lambda function, *arguments: function(*arguments))
    assert runner.main(["startup"]) == 1
    last = capsys.readouterr().out.splitlines()[-1]
    assert last == "missed musts: startup: speed; startup: the run did not finish"


def test_large_inputs_are_seeded_and_do_not_repeat_themselves():
    def make():
        clauses = [line.partition("）")[2] for line in texts.document(Random(0), 1000).split()]
        duties = [duty.quote for duty in texts.review(Random(0), 1000).duties]
        fixes = series.ibtracs(Random(0), 1000).splitlines()
        return [*filter(None, clauses), *duties, *fixes, *texts.messages(Random(0), 1000)]

    assert make() == make()
    assert len(set(make())) > 0.99 * 4000


def test_growth_beyond_the_job_is_flagged(capsys):
    usual = Cost(1, 1, 100, "")
    for seconds, flagged in ((11, False), (40, True)):
        row = Row(interfaces.FEATURES["diff"], "library", usual, Cost(seconds, seconds, 100, ""))
        interfaces._judge(Report(), row, row)
        assert ("MISSED" in capsys.readouterr().out) == flagged


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_feature_is_timed_through_the_interfaces_that_it_has(monkeypatch):
    monkeypatch.setenv("STORMPLAN_DATA", "")
    rows = measure(replace(interfaces.FEATURES["diff"], usual=4), ("library", "CLI", "web"))
    assert [row.interface for row in rows] == ["library", "CLI"]
    cells = interfaces.markdown(rows).splitlines()[-1].split(" | ")
    assert ["MB" in cell for cell in cells[2:7]] == [True, True, False, False, False]
