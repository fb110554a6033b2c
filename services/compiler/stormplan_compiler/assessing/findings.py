"""Whether a situation meets one branch of a condition, and on what assumptions."""

from dataclasses import dataclass, replace

from stormplan.model.assessment import Verdict
from stormplan.model.passage import SERIOUS
from stormplan_compiler.assessing.conditions import Branch, Choice, Test, Truth
from stormplan_compiler.assessing.estimates import Outlook


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    missing: tuple[Choice, ...] = ()
    basis: frozenset[Test] = frozenset()
    """The tests that the situation bears out."""


def judge(
    branch: Branch, known: Outlook, established: set[frozenset[Test]], is_lowest: bool
) -> Finding:
    """Judge one branch. It is met if its gist is borne out and nothing speaks against the rest.

    What is taken as true never raises the level by itself: if the facts that bear a branch out
    have all met less severe triggers, it stays unjudged.
    """
    truths = {test: test.truth(known) for choice in branch for test in choice}
    truth = {choice: max(map(truths.__getitem__, choice)) for choice in branch}
    if Truth.NO in truth.values():
        return Finding("not_met")
    basis = frozenset(test for test in truths if truths[test] == Truth.YES)
    missing = tuple(choice for choice in branch if truth[choice] != Truth.YES)
    # A warning follows from the facts, so there it is enough that they come together anew.
    is_unwarned = all(choice[0].kind == "warning" for choice in missing)
    earlier = established if is_unwarned else {frozenset[Test]().union(*established)}
    is_met = not missing or (
        _has_gist(branch, basis, missing, known)
        and not any(all(any(t.implies(test) for t in old) for test in basis) for old in earlier)
        and all(_is_assumable(choice, truth[choice], basis, known, is_lowest) for choice in missing)
    )
    # A storm that comes as the least severe trigger describes is taken to bring its warning.
    is_described = {"cyclone", "impact"} <= {test.kind for test in basis}
    if is_lowest and is_described and all(truth[choice] == Truth.OPEN for choice in missing):
        is_met |= all(choice[0].subject == "storm" for choice in missing)
    inferred = tuple(
        choice
        for choice in branch
        if choice not in missing and all(test.name in known.inferred for test in basis & {*choice})
    )
    return Finding("met" if is_met else "unjudged", missing + inferred, basis)


def of_too_weak_storm(finding: Finding) -> Finding:
    """A storm that fails every wind up to this level meets no trigger by its timing alone."""
    kinds = {test.kind for test in finding.basis}
    is_timing = kinds == {"within"} or (
        finding.missing and kinds <= {"within", "impact", "cyclone"}
    )
    return (
        replace(finding, verdict="unjudged") if is_timing and finding.verdict == "met" else finding
    )


def _has_gist(
    branch: Branch, basis: frozenset[Test], missing: tuple[Choice, ...], known: Outlook
) -> bool:
    if any(test.remark and "other weather" in test.remark.events for test, *_ in missing):
        return False
    if any(choice[0].subject for choice in branch):
        # A storm's strength says nothing until something ties the storm to the area.
        is_felt = "impact" in known.values and known.is_coming
        is_untied = {test.kind for test in basis} <= {"wind", "cyclone"} and not is_felt
        needs_tie = any(choice[0].kind in ("within", "impact", "sea") for choice in missing)
        return any(test.subject for test in basis) and not (is_untied and needs_tie)
    gist = [choice for choice in branch if choice[0].kind != "cyclone"]
    is_tied = any(choice[0].kind != "statement" and choice not in missing for choice in gist)
    if gist and (first := gist[0][0].remark) and (first.events or not is_tied):
        return gist[0] not in missing
    return any(choice not in missing for choice in gist) and not any(
        test.kind == "cyclone" or (test.remark and test.remark.is_graded)
        for choice in missing
        for test in choice
    )


def _is_assumable(
    choice: Choice, truth: Truth, basis: frozenset[Test], known: Outlook, is_lowest: bool
) -> bool:
    if choice == (Test("within"),) and known.is_forecast:
        return False
    if truth == Truth.OPEN and choice[0].kind == "distance" and not is_lowest:
        impact = known.values.get("impact")
        is_close = impact is not None and (impact.likely or 0) >= SERIOUS
        return is_close or any(test.kind in ("within", "warning") for test in basis)
    if truth == Truth.OPEN:
        subjects = {None, *(test.subject for test in basis)}
        return choice[0].subject in subjects or (choice[0].kind == "rain" and "storm" in subjects)
    # A bare "affects" gives no grade: it suffices where a warning or a tide has set the level,
    # and to open the least severe response.
    is_graded_otherwise = any(test.kind in ("warning", "measure", "rain") for test in basis)
    is_felt = choice[0].kind == "impact" and (known.values["impact"].likely or 0) >= 2
    return is_felt and (is_lowest or is_graded_otherwise) and min(t.value for t in choice) < 5
