"""Finding the values of variables at which atoms are facts, by hash joins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from operator import itemgetter

from stormplan.model.pddl import Atom, PlanningTask, Variables

Row = tuple[str, ...]
Index = Mapping[Row, Sequence[Row]]

MAX_ROWS = 300_000


class TooManyMatches(Exception):
    """Grounding here would take more memory than it is worth."""


class Facts:
    """Atoms by predicate, indexed as joins ask for them."""

    def __init__(self, atoms: Iterable[Atom]) -> None:
        self.tables: dict[str, list[Atom]] = defaultdict(list)
        for atom in atoms:
            self.tables[atom[0]].append(atom)
        self._indexes: dict[tuple[str, tuple[int, ...], tuple[int, ...]], Index] = {}

    def index(self, name: str, keys: tuple[int, ...], values: tuple[int, ...]) -> Index:
        if (name, keys, values) not in self._indexes:
            table = self.tables[name]
            left, right = list(map(_pick(keys), table)), list(map(_pick(values), table))
            index: Index = dict(zip(left, zip(right), strict=True))
            if len(index) < len(table):
                index = groups = defaultdict[Row, list[Row]](list)
                for key, value in zip(left, right, strict=True):
                    groups[key].append(value)
            self._indexes[name, keys, values] = index
        return self._indexes[name, keys, values]


def match(
    task: PlanningTask, variables: Variables, atoms: Sequence[Atom], facts: Facts
) -> list[Row]:
    """Return each well-typed value of `variables` at which all `atoms` are among `facts`."""
    # A constant is a column that is bound from the start.
    columns = list({term for atom in atoms for term in atom[1:] if term[0] != "?"})
    rows = [tuple(columns)]
    left = list(atoms)
    while left and rows:
        atom = min(left, key=lambda atom: _breadth(atom, columns, facts))
        left.remove(atom)
        keys = tuple(place for place, term in enumerate(atom) if place and term in columns)
        values = tuple(place for place in range(1, len(atom)) if place not in keys)
        key = _pick([columns.index(atom[place]) for place in keys])
        rows = _join(rows, key, facts.index(atom[0], keys, values))
        for place in values:
            if atom[place] in columns:
                first, again = columns.index(atom[place]), len(columns)
                rows = [row for row in rows if row[first] == row[again]]
            columns.append(atom[place])
    for name, kind in variables:
        if not rows:
            break
        if name not in columns:
            rows = _join(rows, _pick(()), {(): list(zip(task.members[kind]))})
            columns.append(name)
            continue
        place = columns.index(name)
        if wrong := {v for v in set(map(itemgetter(place), rows)) if kind not in task.objects[v]}:
            rows = [row for row in rows if row[place] not in wrong]
    return list(map(_pick([columns.index(name) for name, _ in variables]), rows)) if rows else []


def instances(atom: Atom, columns: Mapping[str, Sequence[str]], count: int) -> list[Atom]:
    """Return `atom` at each of `count` bindings, which are given a column for each variable."""
    arguments = (columns.get(term) or repeat(term) for term in atom[1:])
    return list(zip(repeat(atom[0], count), *arguments, strict=False))


def _breadth(atom: Atom, columns: Sequence[str], facts: Facts) -> tuple[bool, bool, int]:
    """Order the joins: filters, then what shares a column, then products; small tables first."""
    bound = [term in columns for term in atom[1:]]
    return not all(bound), not any(bound), len(facts.tables[atom[0]])


def _join(rows: list[Row], key: Callable[[Row], Row], index: Index) -> list[Row]:
    found = list(map(index.get, map(key, rows), repeat(())))
    if sum(map(len, found)) > MAX_ROWS:
        raise TooManyMatches
    return [row + more for row, matches in zip(rows, found, strict=True) for more in matches]


def _pick(places: Sequence[int]) -> Callable[[Row], Row]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
