"""A report's passages against a list of duties.

One agency's duties are much alike, so being near a duty proves little. The duties compete for
the report's words: once a duty has claimed some, the next must be borne out by those left.
"""

from collections.abc import Sequence

import numpy as np

from stormplan.model.language import Language
from stormplan_advisor.matching.alignment import logistic
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.passages import clauses

FLOORS = {"en": 0.36, "zh": 0.43}
"""The least evidence that a duty was reported; the two embedders' cosines differ in scale."""
MARGIN = 0.06
"""How far behind a clause's best duty another may be, and still be what the clause means."""
NEW_WORDS = 0.3
"""The share of a duty that unclaimed words must cover, if its clause has served another."""
WHOLE = 0.9
"""A duty with this share of its words in one passage needs none of its own."""
MATCHED = 0.55
SHARPNESS = 20


def evidence(like: Likeness) -> Floats:
    mixed: Floats = 0.5 * like.nearness + 0.3 * like.soft_recall + 0.2 * like.soft_precision
    return mixed


def link(index: Index, told: Sequence[Encoded], like: Likeness, language: Language) -> Floats:
    """Return the chance that each passage reports each duty."""
    chances, floor = np.zeros(like.whole.shape), FLOORS[language]
    fits, leads = evidence(like), np.zeros(like.whole.shape)
    for at, passage in enumerate(told):
        parts = [part for part in clauses(passage.text) if part != passage.text.strip(".。")]
        rows = np.vstack([fits[at], evidence(index.compare(index.encode(parts)))])
        fits[at] = rows.max(axis=0)
        leads[at] = (rows - rows.max(axis=1, keepdims=True) - (rows < floor)).max(axis=0)
    free = [np.ones(len(passage.terms)) for passage in told]
    rows, columns = np.nonzero(fits > floor - MARGIN)
    for _, at, duty in sorted(zip(-fits[rows, columns], rows, columns, strict=True)):
        fit, first = fits[at, duty], free[at].all()
        # A duty that is told again keeps that passage from passing for its nearest neighbour.
        if chances[:, duty].max() > 0.5 and fit < fits[at].max() and leads[at, duty] < 0:
            continue
        own = slice(*index.starts[duty : duty + 2])
        alike = index.word_matches(told[at], own)[1]
        alike = np.where(alike > MATCHED, alike, 0)
        new = (alike * free[at][:, None]).max(axis=0) @ index.weights[own] / index.totals[duty]
        leading = leads[at, duty] >= -MARGIN
        if first:
            borne_out = leading or fit == fits[at].max()
        else:
            borne_out = new >= NEW_WORDS / (2 if leads[at, duty] == 0 else 1)
        if borne_out or like.recall[at, duty] >= WHOLE:
            chances[at, duty] = logistic(SHARPNESS * (fit - floor))
            free[at] = np.where(alike.max(axis=1) > 0, 0, free[at] * 0.999)
    return chances
