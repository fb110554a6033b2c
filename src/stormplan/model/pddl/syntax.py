"""PDDL's nested lists, and the way back from a list to its line."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import Any, NoReturn

from stormplan.errors import BadInput
from stormplan.model.pddl.task import Fault

MAX_CHARACTERS = 20_000_000
MAX_DEPTH = 100
MAX_FAULTS = 50
MAX_CANDIDATES = 5000

Node = tuple[Any, ...] | list[Any]
"""A tuple holds only words; a list holds at least one further node."""


class Invalid(BadInput):
    """PDDL that cannot be used, with every fault found in it."""

    def __init__(self, faults: list[Fault]) -> None:
        first, *others = [fault for fault in faults if fault.fatal]
        more = f" (and {len(others)} more; `stormplan check` lists them)" if others else ""
        super().__init__(f"{first}{more}")
        self.faults = faults


class Source:
    """One file's lists, and the faults found in them.

    Nodes carry no position, which keeps reading fast. The nth node in reading order opens at
    the nth parenthesis, so a line is looked up only when there is a fault to report.
    """

    def __init__(self, text: str, file: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise BadInput(f"{file}: over the limit of {MAX_CHARACTERS:,} characters of PDDL")
        self.file = file
        self.faults: list[Fault] = []
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = re.sub(";.*", "", text).lower()
        self.nodes = self._nest()

    def _nest(self) -> list[Any]:
        first, *pieces = self.text.split("(")
        if ")" in first:
            self._stop_at(first.index(")"), "this ) closes nothing")
        current: list[Any] = list(first.split())
        around: list[tuple[list[Any], int]] = []
        for number, piece in enumerate(pieces):
            words, closed, rest = piece.partition(")")
            if not closed:
                around.append((current, number))
                if len(around) > MAX_DEPTH:
                    self._stop_at(self._opening(number), f"nested deeper than {MAX_DEPTH} lists")
                current = list(words.split())
                continue
            current.append(tuple(words.split()))
            if rest and not rest.isspace():
                for word in rest.replace(")", " ) ").split():
                    if word != ")":
                        current.append(word)
                    elif around:
                        inner, current = current, around.pop()[0]
                        current.append(inner)
                    else:
                        self._stop_at(self._opening(number), "one ) too many, here or above")
        if around:
            self._stop_at(self._opening(around[-1][1]), "a ( here is never closed; add a )")
        return current

    def _opening(self, number: int) -> int:
        return next(islice(re.finditer(r"\(", self.text), number, None)).start()

    @cached_property
    def _offsets(self) -> dict[int, int]:
        openings = (match.start() for match in re.finditer(r"\(", self.text))
        return dict(zip(map(id, _in_order(self.nodes)), openings, strict=True))

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def _stop_at(self, offset: int, message: str) -> NoReturn:
        line = bisect(self._breaks, offset) + 1
        raise Invalid([Fault(file=self.file, line=line, message=message)])

    def note(self, node: Node, message: str, *, word: str = "", fatal: bool = True) -> None:
        """Record a fault at `node`, or at the first `word` in it, and read on."""
        if not fatal and len(self.faults) >= MAX_FAULTS:
            return
        offset = self._offsets.get(id(node), 0)
        if word:
            whole_word = re.compile(rf"(?<![^\s()]){re.escape(word)}(?![^\s()])")
            offset = found.start() if (found := whole_word.search(self.text, offset)) else offset
        line = bisect(self._breaks, offset) + 1
        self.faults.append(Fault(file=self.file, line=line, message=message, fatal=fatal))
        if len(self.faults) >= MAX_FAULTS:
            self.finish()

    def fault(self, node: Node, message: str, *, word: str = "") -> Invalid:
        self.note(node, message, word=word)
        return Invalid(self.faults)

    def stop(self, node: Node, message: str, *, word: str = "") -> NoReturn:
        raise self.fault(node, message, word=word)

    def finish(self) -> None:
        if any(fault.fatal for fault in self.faults):
            raise Invalid(sorted(self.faults, key=lambda fault: fault.line))

    def definition(self, kind: str) -> tuple[str, list[Node]]:
        """Return the name and the sections of `(define (KIND name) ...)`."""
        lists = [node for node in self.nodes if not isinstance(node, str)]
        match lists:
            case [["define", (str(found), *name), *sections] as whole] if found == kind:
                for section in sections:
                    if isinstance(section, str):
                        self.stop(whole, f"{section} stands outside any section", word=section)
                    if not section or not isinstance(section[0], str):
                        self.stop(section, "expected a section that starts with (:name")
                return "-".join(map(str, name)) or kind, sections
            case [["define", ("domain" | "problem" as found, *_), *_] as whole]:
                self.stop(whole, f"this is a {found}, not a {kind}; give the domain first")
            case [["define", *_], extra, *_]:
                self.stop(extra, "text after the end of the definition; is a ) too many above?")
        raise self.fault(lists[0] if lists else (), f"expected (define ({kind} NAME) ...)")


def did_you_mean(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, list(islice(known, MAX_CANDIDATES)), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def _in_order(nodes: Node) -> Iterator[Node]:
    for node in nodes:
        if not isinstance(node, str):
            yield node
            if isinstance(node, list):
                yield from _in_order(node)
