"""Two editions of a plan: which duty became which, and what changed."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

from stormplan.model.correction import DutyChange, EditionDiff, TextChange
from stormplan.model.duty import Duty
from stormplan.model.review import Review
from stormplan_compiler.reviewing.cells import key

FIELDS = (
    "hazard", "level", "levels", "phase", "actor", "modality", "action", "object", "recipient",
    "condition", "exception", "every", "within", "timing",
)  # fmt: skip
"""What a duty demands, as against where it is written."""

_IDENTITIES = (
    ("hazard", "level", "actor", "action", "object", "quote", "section"),
    ("hazard", "level", "actor", "action", "object", "quote"),
    ("hazard", "level", "actor", "action", "quote"),
    ("hazard", "level", "actor", "action", "object", "section"),
    ("hazard", "level", "actor", "action", "object"),
    ("hazard", "level", "action", "object", "quote"),
    ("hazard", "actor", "action", "object", "quote"),
)
"""Ways to be the same duty, surest first. Plans repeat clauses, so the level is given up last."""
_ALIKE = 0.6
_RIVALS = 60
"""How many of its nearest neighbours in the document a reworded duty is compared with."""


def counterparts(old: Sequence[Duty], new: Sequence[Duty]) -> dict[str, Duty]:
    """Return the new duty that each old one became, by the old one's id."""
    keys = {id(d): {n: _plain(d, n) for n in _IDENTITIES[0]} for d in (*old, *new)}
    found: dict[str, Duty] = {}
    for identity in _IDENTITIES:
        waiting: defaultdict[tuple[object, ...], deque[Duty]] = defaultdict(deque)
        for duty in new:
            waiting[tuple(map(keys[id(duty)].get, identity))].append(duty)
        for duty in old:
            if same := waiting.get(tuple(map(keys[id(duty)].get, identity))):
                found[duty.id] = same.popleft()
        old, new = _unmatched(old, new, found)
    taken: set[str] = set()
    for _, name, duty in sorted(_rewordings(old, new), key=lambda pair: -pair[0]):
        if name not in found and duty.id not in taken:
            found[name] = duty
            taken.add(duty.id)
    return found


def changed_fields(old: Duty, new: Duty, fields: Sequence[str] = FIELDS) -> tuple[str, ...]:
    return tuple(name for name in fields if _plain(old, name) != _plain(new, name))


def diff(old: Review, new: Review) -> EditionDiff:
    """Compare two editions as they were read, or two reviews of one edition as corrected."""
    if old.reading == new.reading:
        ids = {duty.id for duty in old.duties}
        became = {duty.id: duty for duty in new.duties if duty.id in ids}
    else:
        old, new = Review(reading=old.reading), Review(reading=new.reading)
        became = counterparts(old.duties, new.duties)
    changes, unchanged = [], 0
    for duty in old.duties:
        if duty.id not in became:
            changes.append(DutyChange(old=duty))
        elif fields := changed_fields(duty, became[duty.id], (*FIELDS, "quote")):
            changes.append(DutyChange(old=duty, new=became[duty.id], fields=fields))
        else:
            unchanged += 1
    changes += [DutyChange(new=duty) for duty in _unmatched((), new.duties, became)[1]]
    return EditionDiff(duties=tuple(changes), texts=tuple(_texts(old, new)), unchanged=unchanged)


def _plain(duty: Duty, field: str) -> object:
    value = getattr(duty, field)
    return key(value) if isinstance(value, str) else value


def _unmatched(
    old: Sequence[Duty], new: Sequence[Duty], found: dict[str, Duty]
) -> tuple[list[Duty], list[Duty]]:
    taken = {duty.id for duty in found.values()}
    return [d for d in old if d.id not in found], [d for d in new if d.id not in taken]


def _rewordings(old: Sequence[Duty], new: Sequence[Duty]) -> Iterator[tuple[float, str, Duty]]:
    """Score the pairs under one level that share two of actor, action and object, or nearly."""
    parts = ("actor", "action", "object", "quote")
    grams = {id(d): [_bigrams(getattr(d, part) or "") for part in parts] for d in (*old, *new)}
    scopes: defaultdict[object, tuple[list[Duty], list[Duty]]] = defaultdict(lambda: ([], []))
    for side, duties in enumerate((old, new)):
        for duty in duties:
            scopes[duty.hazard, duty.level][side].append(duty)
    for olds, news in scopes.values():
        for index, duty in enumerate(olds):
            start = max(0, index * len(news) // len(olds) - _RIVALS // 2)
            for rival in news[start : start + _RIVALS]:
                pairs = zip(grams[id(duty)], grams[id(rival)], strict=True)
                score = sum(2 * len(a & b) / (len(a) + len(b)) for a, b in pairs) / len(parts)
                if score >= _ALIKE:
                    yield score, duty.id, rival


def _bigrams(text: str) -> set[str]:
    text = f" {key(text)} "
    return {text[start : start + 2] for start in range(len(text) - 1)}


_Kind = Literal["trigger", "levels", "group", "unread"]


def _texts(old: Review, new: Review) -> Iterator[TextChange]:
    before, after = _statements(old), _statements(new)
    for kind, where in {**before, **after}:
        olds, news = before[kind, where], after[kind, where]
        gone, come = ([a[k] for k in a if k not in b] for a, b in ((olds, news), (news, olds)))
        for text in gone:
            scores = [SequenceMatcher(None, text[:300], other[:300]).ratio() for other in come[:9]]
            best = max(scores, default=0)
            is_same = scores and (best >= _ALIKE or kind in ("levels", "group"))
            changed = come.pop(scores.index(best)) if is_same else None
            yield TextChange(kind=kind, where=where, old=text, new=changed)
        yield from (TextChange(kind=kind, where=where, new=text) for text in come)


def _statements(review: Review) -> defaultdict[tuple[_Kind, str], dict[str, str]]:
    found: defaultdict[tuple[_Kind, str], dict[str, str]] = defaultdict(dict)

    def add(kind: _Kind, text: str, *where: str | None) -> None:
        found[kind, " ".join(filter(None, where))][key(text)] = text

    for ladder in review.reading.ladders:
        add("levels", ", ".join(ladder.levels), ladder.hazard)
    for trigger in review.reading.triggers:
        add("trigger", trigger.quote, trigger.hazard, trigger.level)
    for group in review.all_groups:
        add("group", "; ".join(group.members), group.name)
    for clause in review.unread:
        add("unread", clause.quote, clause.hazard, clause.level)
    return found
