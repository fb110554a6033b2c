"""A report's passages against a list of duties.

One agency's duties are much alike, so being near a duty proves little. The duties compete for
the report's clauses: once one has claimed a clause, another needs the words that set it apart.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from stormplan.model.language import language_of, pattern
from stormplan_advisor.matching.alignment import logistic
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats, Infer
from stormplan_advisor.passages import clauses

FLOOR = 0.36
"""The least evidence that a duty was reported."""
MARGIN = 0.08
"""How far behind a clause's best duty another may be, and still be what the clause means."""
HUBNESS = 0.25
"""A duty that is near to all the others is near to any report; this much of that is taken off."""
HOPELESS, CLEAR = 0.15, 0.5
"""Between these, or in a close race, the entailment model is asked about the three best duties."""
ENTAILED, UNPROVEN = 0.3, 0.08
"""What its yes adds to the evidence, and what being asked takes off."""
MATCHED = 0.6
"""The likeness from which two words match, and the share of its words that a second duty needs."""
SHARPNESS = 20


def evidence(index: Index, like: Likeness) -> Floats:
    mixed = 0.5 * like.nearness + 0.3 * like.soft_recall + 0.2 * like.soft_precision
    corrected: Floats = mixed - HUBNESS * (index.typicality - index.typicality.mean())
    return corrected


def link(index: Index, told: Sequence[Encoded], infer: Infer | None) -> Floats:
    """Return the chance that each passage reports each duty."""
    cut = [
        (at, clause)
        for at, passage in enumerate(told)
        for clause in clauses(passage.text)
        if not pattern(language_of(clause), "retelling", "formula").search(clause)
    ]
    owners, units = np.array([at for at, _ in cut]), index.encode([text for _, text in cut])
    like = index.compare(units)
    fits = evidence(index, like)
    if infer:
        for unit, row in zip(units, fits, strict=True):
            _ask(index, unit, row, infer)
    chances = np.zeros((len(told), len(index)))
    claims = np.zeros(len(index))
    served: dict[int, set[int]] = defaultdict(set)
    pairs = np.argwhere(fits > FLOOR - MARGIN).tolist()
    for at, duty in sorted(pairs, key=lambda pair: -fits[*pair]):
        fit, best = fits[at, duty], int(fits[at].argmax())
        if claims[duty]:
            # Told again: that links the clause, but does not use it up.
            borne_out = duty == best and fit > claims[duty] - 2 * MARGIN
        else:
            rivals = served[at] | ({best} if fit < fits[at, best] - MARGIN else set())
            borne_out = not rivals or _set_apart(index, units[at], duty, rivals)
        if borne_out:
            chance = logistic(SHARPNESS * (fit - FLOOR))
            chances[owners[at], duty] = max(chances[owners[at], duty], chance)
        if borne_out and not claims[duty]:
            claims[duty] = fit
            # A long duty runs over several clauses of its sentence.
            rest = (
                (owners == owners[at])
                & (like.precision[:, duty] > 0.9)
                & (like.recall[:, duty] < 0.5)
            )
            for clause in (at, *np.flatnonzero(rest).tolist()):
                served[clause].add(duty)
    return chances


def _ask(index: Index, clause: Encoded, fits: Floats, infer: Infer) -> None:
    """Move a clause's evidence by entailment, which sees through a change of every word."""
    first, *others = np.argsort(-fits)[:3]
    close = [duty for duty in others if fits[duty] > fits[first] - 2 * MARGIN]
    if fits[first] < HOPELESS or (fits[first] > CLEAR and not close):
        return
    fits -= UNPROVEN
    for duty in (first, *close):
        fits[duty] += ENTAILED * infer(clause.text, index.segments[duty].text).entailment


def _set_apart(index: Index, clause: Encoded, duty: int, rivals: set[int]) -> bool:
    """Whether the clause has most of the duty's words, and most of those that no rival has."""
    own = index.terms_of(duty)
    theirs = [set(index.terms[index.terms_of(rival)]) for rival in rivals]
    if set(index.terms[own]) in theirs:
        return True
    found = index.word_matches(clause, own)[1].max(axis=0) > MATCHED
    weights = index.weights[own]
    apart = weights * [not any(term in terms for terms in theirs) for term in index.terms[own]]
    return bool(found @ weights >= MATCHED * weights.sum() and found @ apart > 0.45 * apart.sum())
