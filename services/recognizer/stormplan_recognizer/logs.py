"""Event logs in XES or as tables, read into cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from sys import intern

from lxml import etree

from stormplan import xml
from stormplan.archives import gunzipped
from stormplan.errors import BadInput
from stormplan.model.goals import EventLog
from stormplan.tables import Table, read_table
from stormplan.tables.sheets import MAX_ROWS
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.spelling import unified_ids

ALIASES = {
    "case": ("case:concept:name", "case id", "trace id", "案例", "案例编号"),
    "activity": ("concept:name", "activity name", "活动"),
    "goal": ("case:goal", "目标"),
    "time": ("time:timestamp", "timestamp", "datetime", "时间"),
}


@dataclass(slots=True)
class Case:
    name: str
    goal: str = ""
    trace: list[str] = field(default_factory=list)


def read_log(log: EventLog, *, goals: bool = False) -> list[Case]:
    """Return the cases in the order in which they begin; with `goals`, each must have one."""
    data = gunzipped(log.data, log.name)
    is_xml = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")
    return _xes(data, log, goals) if is_xml else _table(data, log, goals)


def read_examples(log: EventLog) -> list[Example]:
    return [Example(case.goal, tuple(case.trace)) for case in read_log(log, goals=True)]


def _table(data: bytes, log: EventLog, goals: bool) -> list[Case]:
    chosen = {"case": log.case, "activity": log.activity} | ({"goal": log.goal} if goals else {})
    columns = [column or usual for usual, column in chosen.items()]
    others = {usual: ALIASES[usual] for usual, column in chosen.items() if not column}
    required = [*columns, log.time] if log.time else columns
    optional = [] if log.time or "time" in columns else ["time"]
    others |= {name: ALIASES[name] for name in optional}
    table = read_table(data, log.name, required, optional, others, others=False)
    names, activities = unified_ids(table.columns[columns[0]]), table.columns[columns[1]]
    for column in columns[:2]:
        if "" in table.columns[column]:
            raise table.error(table.columns[column].index(""), column, "is empty; fill it in")
    cases = {name: Case(name) for name in dict.fromkeys(names)}
    for row in _in_order(table, log.time):
        cases[names[row]].trace.append(intern(activities[row]))
    for row, goal in enumerate(table.columns[columns[2]] if goals else ()):
        case = cases[names[row]]
        if goal and case.goal and goal != case.goal:
            raise table.error(row, columns[2], f'differs from "{case.goal}" earlier in the case')
        case.goal = case.goal or goal
    for case in cases.values():
        if goals and not case.goal:
            raise table.error(names.index(case.name), columns[2], "is empty throughout its case")
    return list(cases.values())


def _in_order(table: Table, named: str) -> Sequence[int]:
    """Return the rows by their times, since exports often put the newest first."""
    rows, column = range(len(table)), named or "time"
    if column not in table.columns:
        return rows
    try:
        return sorted(rows, key=table.times(column).__getitem__)
    except BadInput:
        if named:
            raise
        # Under that name logs also keep durations, and times of day with no date.
        return rows


def _xes(data: bytes, log: EventLog, goals: bool) -> list[Case]:
    cases: list[Case] = []
    activity, goal = log.activity or "concept:name", log.goal or "goal"
    count = 0
    for trace in xml.elements(data, log.name, "XES", "{*}trace"):
        events = list(trace.iterchildren("{*}event"))
        if (count := count + max(1, len(events))) > MAX_ROWS:
            raise BadInput(f"{log.name}: more than {MAX_ROWS:,} events; split it")
        if log.time:
            events.sort(key=lambda event: _time(event, log))
        cases.append(
            Case(
                _attribute(trace, log.case or "concept:name") or str(len(cases) + 1),
                _required(trace, goal, log, "--goal") if goals else "",
                [intern(_required(event, activity, log, "--activity")) for event in events],
            )
        )
    if not cases:
        raise BadInput(f"{log.name}: there are no traces in it")
    return cases


def _attribute(element: etree._Element, key: str) -> str:
    for child in element:
        if child.get("key") == key:
            return str(child.get("value", "")).strip()
    return next(
        (c.get("value", "").strip() for c in element if c.get("key", "").lower() == key.lower()), ""
    )


def _required(element: etree._Element, key: str, log: EventLog, flag: str) -> str:
    if value := _attribute(element, key):
        return value
    raise BadInput(
        f"{log.name}: line {element.sourceline}: the {etree.QName(element).localname} has no "
        f'attribute "{key}"; name another with {flag}'
    )


def _time(event: etree._Element, log: EventLog) -> datetime:
    text = _required(event, log.time, log, "--time")
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise BadInput(f'{log.name}: line {event.sourceline}: "{text}" is no ISO time') from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
