"""Following many open cases, whatever the order in which their events arrive.

An event that is its case's next costs one step. After anything else (a late or retracting event,
a gap, a new model, a state that was lost) the case is played again from the record.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from stormplan.errors import BadInput
from stormplan_recognizer.streaming.store import Aligned, Case, Store

if TYPE_CHECKING:
    from stormplan_recognizer.recognition import Recognition

WINDOW = 100
"""How many of a case's last steps an answer lists."""
SHARED = 6
"""Cases share the alignments of up to this many first steps; longer starts are seldom equal."""
TIMEOUT = 60.0
MAX_LISTED = 100
"""Of the numbers that have not arrived."""
MAX_NAME = 1000


class Event(Protocol):
    """A `CaseEvent`, as a dataclass or as a message."""

    @property
    def case(self) -> str: ...
    @property
    def sequence(self) -> int: ...
    @property
    def activity(self) -> str: ...
    @property
    def model(self) -> str: ...
    @property
    def declared(self) -> str: ...
    @property
    def retracts(self) -> int: ...
    @property
    def incident(self) -> str: ...
    @property
    def actor(self) -> str: ...


class _Work(NamedTuple):
    case: Case
    """With the state from before `steps`."""
    steps: Sequence[str]


Answers = list[dict[str, Any]]


class Tracker:
    def __init__(
        self,
        store: Store,
        models: Callable[[Collection[str]], Mapping[str, "Recognition"]],
        record: Callable[[Sequence[str]], Iterable[Event]],
        timeout: float = TIMEOUT,
    ) -> None:
        """`models` finds models by name, and `record` all known events of some cases."""
        self._store, self._models, self._record, self._timeout = store, models, record, timeout

    def take(self, events: Iterable[Event], now: float) -> Answers:
        """Return an answer for each case that has an event, even if only a repeated one."""
        arrived: dict[str, dict[int, Event]] = defaultdict(dict)
        for event in events:
            name, sequence = event.case, event.sequence
            if not name or sequence < 1 or max(len(name), len(event.activity)) > MAX_NAME:
                raise BadInput(
                    f'event {sequence} of case "{name[:60]}": an event needs a case, a sequence '
                    f"number from 1, and names of at most {MAX_NAME:,} characters"
                )
            arrived[name].setdefault(sequence, event)
        return self._update(arrived, now) if arrived else []

    def sweep(self, now: float, publish: Callable[[Answers], None], most: int = 500) -> bool:
        """Look again for events that are awaited, and flag those that have timed out."""
        if not (names := self._store.due(now, most)):
            return False
        known = [case.name for case in self._store.load(names) if case and case.check]
        if known:
            publish(self._update({name: {} for name in known}, now))
        self._store.checked(names, now)
        return len(names) == most

    def _update(self, arrived: dict[str, dict[int, Event]], now: float) -> Answers:
        cases, stale = [], {}
        for (name, events), old in zip(arrived.items(), self._store.load([*arrived]), strict=True):
            if old and events and (work := _continued(old, events)):
                cases.append((old, work))
            else:
                stale[name] = old
        models = dict(self._models({work.case.model for _, work in cases}))
        works = []
        for old, work in cases:
            if (model := models.get(work.case.model)) and model.version == old.version:
                works.append(work)
            else:
                stale[old.name] = old
        if stale:
            for event in self._record([*stale]):
                if event.sequence > 0:
                    arrived[event.case][event.sequence] = event
            replays = [_replayed(name, old, arrived[name], now) for name, old in stale.items()]
            models |= self._models({work.case.model for work in replays} - models.keys())
            works += [work for work in replays if work.case.model in models]
        return self._aligned(works, models, now)

    def _aligned(
        self, works: Sequence[_Work], models: Mapping[str, "Recognition"], now: float
    ) -> Answers:
        prefixes = [_prefix(case, models[case.model].version) for case, _ in works]
        known = self._store.shared([*{prefix for prefix in prefixes if prefix}])
        fresh, cases, answers = {}, [], []
        for (case, steps), prefix in zip(works, prefixes, strict=True):
            model = models[case.model]
            if (aligned := known.get(prefix)) is None:
                state = model.advance(
                    model.unpack(case.state) if case.state else model.start(), steps
                )
                aligned = Aligned(
                    model.answer(state, case.recent, case.declared), model.pack(state)
                )
                if prefix:
                    known[prefix] = fresh[prefix] = aligned
            answer = {
                **aligned.answer,
                "case": case.name,
                "incident": case.incident,
                "actor": case.actor,
                "sequence": case.sequence,
                "events": case.sequence,
            }
            check = self._flag(answer, case.gaps, now) if case.gaps else 0.0
            answers.append(answer)
            cases.append(case._replace(version=model.version, check=check, state=aligned.state))
        self._store.save(cases, fresh)
        return answers

    def _flag(self, answer: dict[str, Any], gaps: Sequence[Sequence[Any]], now: float) -> float:
        """List the gaps in the answer, and return when to check them, at doubling intervals."""
        lost = [gap for gap in gaps if now >= gap[2] + self._timeout]
        awaited = [gap for gap in gaps if now < gap[2] + self._timeout]
        for key, group in (("awaited", awaited), ("lost", lost)):
            numbers = (number for first, last, _ in group for number in range(first, last + 1))
            answer[key] = list(islice(numbers, MAX_LISTED))
        answer["events"] -= sum(last - first + 1 for first, last, _ in gaps)
        checks = (min(now + max(0.5, now - at), at + self._timeout) for *_, at in awaited)
        return float(min(checks, default=0.0))


def _continued(case: Case, events: Mapping[int, Event]) -> _Work | None:
    """Return the work if the events that are news follow straight on, else None."""
    steps, sequence, declared, last = [], case.sequence, case.declared, None
    for number in sorted(events):
        if number <= case.sequence:
            if any(first <= number <= end for first, end, _ in case.gaps):
                return None
            continue
        last, sequence = events[number], sequence + 1
        if number != sequence or last.retracts or last.model != case.model:
            return None
        declared = last.declared
        if activity := last.activity:
            steps.append(activity)
    if last is None:
        return _Work(case, ())
    recent = [*case.recent, *steps][-WINDOW:]
    head = (case.name, case.model, case.version, last.incident, last.actor, declared, sequence)
    return _Work(Case(*head, case.gaps, recent, case.check, case.state), steps)


def _replayed(name: str, old: Case | None, events: Mapping[int, Event], now: float) -> _Work:
    numbers = sorted(events)
    mistaken = {event.retracts for event in events.values()}
    steps = [events[n].activity for n in numbers if n not in mistaken and events[n].activity]
    case = old or Case(name, "")
    highest = max([case.sequence, *numbers[-1:]])
    if last := events.get(highest):
        case = Case(name, last.model, "", last.incident, last.actor, last.declared)
    since = old.gaps if old else ()
    gaps = [
        (a + 1, b - 1, next((at for first, end, at in since if first <= a + 1 <= end), now))
        for a, b in pairwise([0, *numbers, highest + 1])
        if b > a + 1
    ]
    return _Work(
        case._replace(sequence=highest, gaps=gaps, recent=steps[-WINDOW:], state=b""), steps
    )


def _prefix(case: Case, version: str) -> str:
    if len(case.recent) > SHARED:
        return ""
    trace = repr([case.declared, *case.recent]).encode()
    return f"{version}:{blake2b(trace, digest_size=12).hexdigest()}"
