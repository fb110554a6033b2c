"""YAML and JSON as people type them, read into nodes: each value stays text, with its line."""

import json
import re

import yaml

from stormplan.errors import BadInput

MAX_DEPTH = 8
MAX_VALUES = 1_000_000

# YAML takes only plain spaces and colons around its keys; JSON, editors and typists use others.
_SPACING = re.compile(r"(?:^|(?<=[-:,\[{]))[ \t\xa0\u3000]+", re.MULTILINE)
_WIDE_COLON = re.compile(r"^([- ]*[A-Za-z_]+)：", re.MULTILINE)
_COMMENT = re.compile(r"^ *//", re.MULTILINE)
# JSON escapes a rare character as two halves, which YAML refuses.
_HALVES = re.compile(r"\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}", re.IGNORECASE)


def compose(text: str, name: str) -> yaml.Node:
    text = _SPACING.sub(lambda gap: " " * len(gap[0].expandtabs(2)), text)
    text = _COMMENT.sub("#", _WIDE_COLON.sub(r"\1: ", text))
    text = _HALVES.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        _check_shape(text, name)
        root: yaml.Node | None = yaml.compose(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        # A bracket or quote that is never closed is at fault where it opens.
        mark = error.context_mark if re.search("flow|quoted", error.context or "") else None
        line = mark.line + 1 if (mark := mark or error.problem_mark) else 1
        raise BadInput(f"{name}: line {line}: {error.problem}; check quotes and indents") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{name}: {str(error).splitlines()[0]}") from None
    if root is None:
        raise BadInput(f"{name}: the file is empty")
    return root


def _check_shape(text: str, name: str) -> None:
    """Refuse what the composer would follow until the stack overflows or the memory is full."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if count > MAX_VALUES:
            raise BadInput(f"{name}: more than {MAX_VALUES:,} keys and values; split it")
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            line = event.start_mark.line + 1 if event.start_mark else 1
            cause = "nested too deeply" if depth > MAX_DEPTH else "aliases are not read"
            raise BadInput(f"{name}: line {line}: {cause}; put quotes around the value")
