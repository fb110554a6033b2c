"""Frames derived from Universal Dependencies trees."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stormplan.model.language import lexicon
from stormplan_extractor.tagging.scheme import Frame, Mark


@dataclass
class Word:
    at: int
    form: str
    part: str
    relation: str
    head: "Word | None" = None
    children: list["Word"] = field(default_factory=list)

    def under(self, *relations: str) -> list["Word"]:
        return [child for child in self.children if child.relation.split(":")[0] in relations]

    def phrase(self, label: str, without: tuple[str, ...] = ()) -> Mark:
        """Return the word with its dependants, but for those related to it as in `without`."""
        inside = [c.phrase(label) for c in self.children if c not in self.under("punct", *without)]
        start = min([self.at, *(mark.start for mark in inside)])
        return Mark(label, start, max([self.at + 1, *(mark.end for mark in inside)]))


def sentences(path: Path) -> Iterator[tuple[str, list[Word]]]:
    """Yield each sentence of a gzipped CoNLL-U file with its id."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        lines = block.splitlines()
        name = next((line[12:] for line in lines if line.startswith("# sent_id = ")), "")
        rows = [row for line in lines if (row := line.split("\t"))[0].isdigit()]
        words = [Word(at, row[1], row[3], row[7]) for at, row in enumerate(rows)]
        for word, row in zip(words, rows, strict=True):
            if row[6] != "0":
                word.head = words[int(row[6]) - 1]
                word.head.children.append(word)
        yield name, words


def appositions(words: list[Word]) -> list[Frame]:
    """Return "X, the Y" as frames that say that X is the Y, in tokens."""
    frames = []
    for word in words:
        head = word.head
        if word.relation == "appos" and head and {word.part, head.part} <= {"NOUN", "PROPN"}:
            clausal = ("case", "cc", "cop", "nsubj", "mark", "aux", "advmod", "parataxis")
            second = word.phrase("ARG2", ("appos", "acl", "parataxis"))
            first = head.phrase("ARG1", clausal)
            earlier = [
                c.phrase("").end for c in head.children if c.at < word.at and c.part != "PUNCT"
            ]
            first = first._replace(end=max([head.at + 1, *earlier]))
            if first.end <= second.start:
                frames.append(Frame(Mark("apposition", word.at, word.at + 1), (first, second)))
    return frames


def chinese_frames(words: list[Word]) -> list[Frame]:
    """Return a frame for each verb and copula of a Chinese tree, in tokens."""
    frames = []
    for word in words:
        verb = next(iter(word.under("cop")), word)
        clause = word.part == "VERB" or (word.part == "ADJ" and word.under("nsubj"))
        if verb is word and (not clause or word.relation.startswith(("compound", "mark", "case"))):
            continue
        marks = [
            Mark(role, *child.phrase("")[1:]) for child in word.children if (role := _role(child))
        ]
        if verb is not word:
            marks = [m._replace(label="ARG1") if m.label == "ARG0" else m for m in marks]
            marks = [mark for mark in marks if mark.end <= verb.at]
            marks.append(Mark("ARG2", verb.at + 1, word.at + 1))
        elif not word.under("nsubj", "csubj") and (subject := _shared_subject(word)):
            marks.append(subject.phrase("ARG1" if _passive(word) else "ARG0"))
        marks = [
            mark for mark in marks if mark.start < mark.end and not mark.start <= verb.at < mark.end
        ]
        frames.append(Frame(Mark("verb", verb.at, verb.at + 1), tuple(marks)))
    return frames


def _passive(word: Word) -> bool:
    return any(child.relation.endswith(":pass") for child in word.children)


def _role(word: Word) -> str | None:
    words = lexicon("zh", "triples")
    kind, _, detail = word.relation.partition(":")
    markers = {child.form for child in word.under("case", "mark")}
    if kind in ("advmod", "aux") and word.form in words["negations"]:
        return "ARGM-NEG"
    if kind == "aux":
        return "ARGM-MOD" if word.form in words["modals"] else None
    if kind in ("nsubj", "csubj"):
        return "ARG1" if detail == "pass" else "ARG0"
    if detail == "tmod" or (kind in ("obl", "advmod") and _is_time(word, markers)):
        return "ARGM-TMP"
    if kind == "obl":
        placed = "ARGM-LOC" if markers & set(words["place_markers"]) else "ARG2"
        return {"agent": "ARG0", "patient": "ARG1"}.get(detail, placed)
    return {"obj": "ARG1", "ccomp": "ARG1", "xcomp": "ARG2", "iobj": "ARG2"}.get(kind)


def _is_time(word: Word, markers: set[str]) -> bool:
    endings = tuple(lexicon("zh", "triples")["time_endings"])
    return any(form.endswith(endings) for form in (word.form, *markers))


def _shared_subject(word: Word) -> Word | None:
    """Return the subject that a clause without one takes from the clauses chained to it."""
    chain = ("conj", "advcl", "parataxis", "dep", "xcomp")
    top = word
    while top.head and top.relation in chain:
        if (
            top.relation == "xcomp"
            and (objects := top.head.under("obj"))
            and objects[0].at < top.at
        ):
            return objects[0]
        top = top.head
        if top.under("nsubj"):
            break
    subjects = [s for clause in (top, *top.under(*chain)) for s in clause.under("nsubj")]
    return max((s for s in subjects if s.at < word.at), key=lambda s: s.at, default=None)
