"""Finding the values of variables at which atoms are facts, by hash joins."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, repeat
from operator import eq, itemgetter
from typing import Any

from stormplan.model.pddl import Atom, PlanningTask, Variables

Row = tuple[str, ...]
Columns = dict[str, list[str]]
"""The values of each term at every match so far. Joins by column make no tuple for a row."""

MAX_ROWS = 300_000


class TooManyMatches(Exception):
    """Grounding here would take more memory than it is worth."""


class Facts:
    """Atoms by predicate, indexed as joins ask for them."""

    def __init__(self, atoms: Iterable[Atom]) -> None:
        self.tables: dict[str, list[Atom]] = defaultdict(list)
        for atom in atoms:
            self.tables[atom[0]].append(atom)
        self._indexes: dict[tuple[str, tuple[int, ...]], tuple[dict[Any, Any], bool]] = {}

    def index(self, name: str, keys: tuple[int, ...]) -> tuple[dict[Any, Any], bool]:
        """Return a predicate's atoms by their `keys`, and whether no two have the same."""
        if (name, keys) not in self._indexes:
            table = self.tables[name]
            found = list(map(itemgetter(*keys), table)) if keys else [()] * len(table)
            index: dict[Any, Any] = dict(zip(found, table, strict=True))
            if not (is_unique := len(index) == len(table)):
                index = defaultdict(list)
                for key, atom in zip(found, table, strict=True):
                    index[key].append(atom)
            self._indexes[name, keys] = index, is_unique
        return self._indexes[name, keys]


def match(
    task: PlanningTask, variables: Variables, atoms: Sequence[Atom], facts: Facts
) -> list[Row]:
    """Return each well-typed value of `variables` at which all `atoms` are among `facts`."""
    # A constant is a column that is bound from the start, and "" counts the rows.
    constants = {"", *(term for atom in atoms for term in atom[1:] if term[0] != "?")}
    columns = {term: [term] for term in constants}
    left = list(atoms)
    while left and columns[""]:
        atom = min(left, key=lambda atom: _breadth(atom, columns, facts))
        left.remove(atom)
        columns = _join(columns, atom, facts)
    for name, kind in variables:
        if not columns[""]:
            return []
        if name not in columns:
            members = list(task.members[kind])
            count = len(columns[""])
            columns = _repeated(columns, [len(members)] * count) | {name: members * count}
        elif wrong := {v for v in set(columns[name]) if kind not in task.objects[v]}:
            columns = _kept(columns, [value not in wrong for value in columns[name]])
    wanted = [columns[name] for name, _ in variables]
    return list(zip(*wanted, strict=True)) if wanted else [()] * len(columns[""])


def instances(atom: Atom, columns: Mapping[str, Sequence[str]], count: int) -> list[Atom]:
    """Return `atom` at each of `count` bindings, which are given a column for each variable."""
    arguments = (columns.get(term) or repeat(term) for term in atom[1:])
    return list(zip(repeat(atom[0], count), *arguments, strict=False))


def _breadth(atom: Atom, columns: Columns, facts: Facts) -> tuple[bool, bool, int]:
    """Order the joins: filters, then what shares a column, then products; small tables first."""
    bound = [term in columns for term in atom[1:]]
    return not all(bound), not any(bound), len(facts.tables[atom[0]])


def _join(columns: Columns, atom: Atom, facts: Facts) -> Columns:
    keys = tuple(place for place, term in enumerate(atom) if place and term in columns)
    index, is_unique = facts.index(atom[0], keys)
    bound = [columns[atom[place]] for place in keys]
    sought: Iterable[Any] = bound[0] if len(bound) == 1 else zip(*bound, strict=True)
    found = list(map(index.get, sought if bound else [()] * len(columns[""]), repeat(())))
    if not is_unique:
        columns = _repeated(columns, list(map(len, found)))
        found = list(chain.from_iterable(found))
    elif not all(found):
        columns, found = _kept(columns, found), list(filter(None, found))
    for place in (place for place in range(1, len(atom)) if place not in keys):
        values = list(map(itemgetter(place), found))
        if atom[place] in columns:
            same = list(map(eq, columns[atom[place]], values))
            columns, found = _kept(columns, same), list(compress(found, same))
        else:
            columns[atom[place]] = values
    return columns


def _kept(columns: Columns, keep: Sequence[object]) -> Columns:
    return {term: list(compress(values, keep)) for term, values in columns.items()}


def _repeated(columns: Columns, counts: Sequence[int]) -> Columns:
    if sum(counts) > MAX_ROWS:
        raise TooManyMatches
    return {
        term: list(chain.from_iterable(map(repeat, values, counts)))
        for term, values in columns.items()
    }
