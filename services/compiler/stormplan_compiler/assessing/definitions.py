"""Start conditions that only name a grade of disaster, which the plan defines elsewhere."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from stormplan.model.language.figures import plain
from stormplan.model.passage import pattern
from stormplan.model.reading import Clause, Reading, Trigger
from stormplan_compiler.assessing.parts import bare


def with_definitions(reading: Reading) -> Iterator[Trigger]:
    """Yield each trigger, and after one that is no more than a grade, that grade's criteria."""
    criteria = _criteria(reading) if any(map(_grade_of, reading.triggers)) else {}
    stated = {(trigger.level, trigger.quote) for trigger in reading.triggers}
    for trigger in reading.triggers:
        yield trigger
        for clause in criteria.get(_grade_of(trigger), ()):
            if (trigger.level, clause.text) not in stated:
                yield replace(trigger, quote=clause.text, section=clause.section)


def _grade_of(trigger: Trigger) -> str:
    said = [
        words for piece in plain(trigger.quote).strip("。;").split(",") if (words := bare(piece))
    ]
    named = len(said) == 1 and pattern("triggers", "only_a_grade").fullmatch(said[0])
    return named[1] if named else ""


def _criteria(reading: Reading) -> dict[str, list[Clause]]:
    """Return the clauses that open with each grade, or stand under it."""
    found = defaultdict(list)
    lead_ins = {clause.lead_in for clause in reading.clauses}
    for at, clause in enumerate(reading.clauses):
        if clause.kind != "heading" and not clause.levels and at not in lead_ins:
            lead_in = [] if clause.lead_in is None else reading.clauses[clause.lead_in :][:1]
            labels = (clause.text, *(one.text for one in lead_in), *clause.headings[-1:])
            matches = (pattern("triggers", "defined_grade").match(plain(one)) for one in labels)
            if match := next(filter(None, matches), None):
                found[match[1]].append(clause)
    return found
