"""Rows as YAML: a list for each kind, in which every value is text."""

from collections.abc import Iterator, Sequence

import yaml

from stormplan.errors import BadInput
from stormplan.text import decode
from stormplan.yaml import compose
from stormplan_compiler.reviewing import cells as cell
from stormplan_compiler.reviewing.rows import COLUMNS, Placed, Row

_DUTY = {column: column for column in COLUMNS[1:]}
_NAMED = {"name": "actor", "status": "status"}
SECTIONS = {
    "duties": ("duty", _DUTY),
    "unread": ("unread", _DUTY),
    "groups": ("group", {**_NAMED, "members": "object", "quote": "quote", "why": "section"}),
    "merges": ("merge", {**_NAMED, "into": "object", "why": "section"}),
    "terms": ("term", {**_NAMED, "type": "object"}),
    "source": ("source", {"id": "id", "format": "actor", "note": "object", "data": "quote"}),
}
"""Each list's kind of row, and the column of each of its keys."""


def write_yaml(rows: Sequence[Row]) -> bytes:
    document = {
        section: [
            {key: row[column] for key, column in keys.items() if row.get(column)}
            for row in rows
            if row["kind"] == kind
        ]
        for section, (kind, keys) in SECTIONS.items()
    }
    for group in document["groups"]:
        group.setdefault("members", "")
    text = yaml.dump(
        document, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=1 << 20
    )
    return text.encode()


def read_yaml(data: bytes, name: str) -> list[Placed]:
    root = compose(decode(data, name), name)
    try:
        sections = dict(_entries(root, list(SECTIONS)))
        if absent := [section for section in ("duties", "source") if section not in sections]:
            raise BadInput(f'there is no list "{absent[0]}"; is it cut short, or not a review?')
        return [row for section, node in sections.items() for row in _rows(section, node)]
    except BadInput as error:
        raise BadInput(f"{name}: {' '.join(str(error).split())}") from None


def _rows(section: str, node: yaml.Node) -> Iterator[Placed]:
    kind, keys = SECTIONS[section]
    if not isinstance(node, yaml.SequenceNode) and _text(node):
        raise BadInput(f'{_line(node)}: "{section}" must be a list')
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        cells = {keys[key]: _text(value) for key, value in _entries(item, list(keys))}
        yield _line(item), dict.fromkeys(COLUMNS, "") | cells | {"kind": kind}


def _entries(node: yaml.Node, keys: list[str]) -> Iterator[tuple[str, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        raise BadInput(f'{_line(node)}: expected keys such as "{keys[0]}:"')
    known, seen = {key.replace("_", ""): key for key in keys}, set()
    for written, value in node.value:
        if (key := known.get(cell.key(_text(written)))) is None:
            raise BadInput(f"{_line(written)}: {cell.unknown('key', _text(written), keys)}")
        if key in seen:
            raise BadInput(f'{_line(written)}: "{key}" is given twice; keep one')
        seen.add(key)
        yield key, value


def _text(node: yaml.Node) -> str:
    if isinstance(node, yaml.MappingNode):
        raise BadInput(f"{_line(node)}: expected plain text; put quotes around the value")
    if isinstance(node, yaml.SequenceNode):
        return "".join(f"{_text(item)}\n" for item in node.value)
    is_null = isinstance(node, yaml.ScalarNode) and not node.style and node.value == "~"
    return "" if is_null else str(node.value)


def _line(node: yaml.Node) -> str:
    return f"line {node.start_mark.line + 1}"
