"""Following many open cases, whatever the order in which their events arrive.

An event that is its case's next costs one step. After anything else (a late or retracting event,
a gap, a new model, a state that was lost) the case is played again from the record.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from hashlib import blake2b
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, Protocol

from stormplan.errors import BadInput
from stormplan_recognizer.streaming.store import Aligned, Case, Gap, Store

if TYPE_CHECKING:
    from stormplan_recognizer.recognition import Recognition

WINDOW = 100
"""How many of a case's last steps an answer lists."""
SHARED = 6
"""Cases share the alignments of up to this many first steps; longer starts are seldom equal."""
TIMEOUT = 60.0
MAX_LISTED = 100
"""Of the numbers that have not arrived."""
MAX_NAME, MAX_MET = 1000, 100_000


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


_Work = tuple[Case, Sequence[str]]
"""A case as it is to be, but with the state from before the steps that follow it."""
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
        self._met: set[str] = set()
        """A prefix is stored when it is met again, so that those of one case take no room."""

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

    def sweep(self, now: float, most: int = 500) -> tuple[list[str], Answers]:
        """Look again for events that are awaited, and flag those that have timed out.

        The cases stay due until they are `swept`, so an answer that is never sent is made again.
        """
        if not (names := self._store.due(now, most)):
            return [], []
        known = [case.name for case in self._store.load(names) if case]
        return names, self._update({name: {} for name in known}, now) if known else []

    def swept(self, names: Sequence[str], now: float) -> None:
        self._store.checked(names, now)

    def _update(self, arrived: dict[str, dict[int, Event]], now: float) -> Answers:
        olds = self._store.load([*arrived])
        models = dict(self._models({old.model for old in olds if old}))
        versions = {name: model.version for name, model in models.items()}
        works, stale = [], {}
        for (name, events), old in zip(arrived.items(), olds, strict=True):
            current = old and events and old.version == versions.get(old.model)
            if old and current and (work := _continued(old, events)):
                works.append(work)
            else:
                stale[name] = old
        if stale:
            for event in self._record([*stale]):
                if event.sequence > 0:
                    arrived[event.case][event.sequence] = event
            replays = [_replayed(name, old, arrived[name], now) for name, old in stale.items()]
            models |= self._models({case.model for case, _ in replays} - models.keys())
            works += [(case, steps) for case, steps in replays if case.model in models]
        return self._aligned(works, models, now)

    def _aligned(
        self, works: Sequence[_Work], models: Mapping[str, "Recognition"], now: float
    ) -> Answers:
        prefixes = {
            case.name: _prefix(case, models[case.model].version)
            for case, _ in works
            if len(case.recent) <= SHARED
        }
        known, fresh, answers = self._store.shared([*{*prefixes.values()}]), {}, []
        for case, steps in works:
            model, prefix = models[case.model], prefixes.get(case.name, "")
            if aligned := known.get(prefix):
                answer, case.state = aligned.answer.copy(), aligned.state
            else:
                answer, case.state = model.resume(case.state, steps, case.recent, case.declared)
                if prefix in self._met:
                    known[prefix] = fresh[prefix] = Aligned(answer.copy(), case.state)
                elif prefix:
                    self._met.add(prefix)
            answer["case"], answer["incident"], answer["actor"] = (
                case.name,
                case.incident,
                case.actor,
            )
            answer["sequence"] = answer["events"] = case.sequence
            case.version = model.version
            case.check = self._flag(answer, case.gaps, now) if case.gaps else 0.0
            answers.append(answer)
        if len(self._met) > MAX_MET:
            self._met.clear()
        self._store.save([case for case, _ in works], fresh)
        return answers

    def _flag(self, answer: dict[str, Any], gaps: Sequence[Gap], now: float) -> float:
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
    steps, sequence, last = [], case.sequence, None
    for number in sorted(events):
        if number <= case.sequence:
            if any(first <= number <= end for first, end, _ in case.gaps):
                return None
            continue
        last, sequence = events[number], sequence + 1
        if number != sequence or last.retracts or last.model != case.model:
            return None
        if activity := last.activity:
            steps.append(activity)
    if last is None:
        return case, ()
    recent = (*case.recent, *steps)[-WINDOW:]
    head = (case.name, case.model, case.version, last.incident, last.actor, last.declared)
    return Case(*head, sequence, case.gaps, recent, case.check, case.state), steps


def _replayed(name: str, old: Case | None, events: Mapping[int, Event], now: float) -> _Work:
    numbers = sorted(events)
    mistaken = {event.retracts for event in events.values()}
    steps = [events[n].activity for n in numbers if n not in mistaken and events[n].activity]
    case = copy(old) if old else Case(name, "")
    highest, since = max([case.sequence, *numbers[-1:]]), case.gaps
    if last := events.get(highest):
        case = Case(name, last.model, "", last.incident, last.actor, last.declared)
    case.sequence, case.recent, case.state = highest, tuple(steps[-WINDOW:]), b""
    case.gaps = tuple(
        (a + 1, b - 1, next((at for first, end, at in since if first <= a + 1 <= end), now))
        for a, b in pairwise([0, *numbers, highest + 1])
        if b > a + 1
    )
    return case, steps


def _prefix(case: Case, version: str) -> str:
    trace = repr([case.declared, *case.recent]).encode()
    return f"{version}:{blake2b(trace, digest_size=12).hexdigest()}"
