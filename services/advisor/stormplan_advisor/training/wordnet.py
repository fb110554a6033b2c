"""Cuts WordNet 3.0 down to what matching needs: lemmas, their commonest senses, and opposites."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

SENSES = {"verb": 3, "noun": 2, "adj": 2, "adv": 1}
"""Rarer senses would let nearly any word match any other."""


def condense(folder: Path) -> bytes:
    """Return the thesaurus file, made from WordNet's `dict` folder."""
    members: dict[str, set[str]] = defaultdict(set)
    lemmas: dict[str, list[str]] = {}
    irregular: dict[str, str] = {}
    opposed = set()
    for kind, most in SENSES.items():
        index = [row for row in _rows(folder / f"index.{kind}") if row[0].isalpha()]
        lemmas[kind] = [row[0] for row in index]
        for row in index:
            for offset in row[-int(row[2]) :][:most]:
                members[kind + offset].add(row[0])
        for form, lemma, *_ in _rows(folder / f"{kind}.exc"):
            if kind in ("verb", "noun") and (form + lemma).isalpha():
                irregular.setdefault(form, lemma)
        for row in _rows(folder / f"data.{kind}"):
            pointers = row[: row.index("|")]
            opposed |= {
                (kind + row[0], kind + pointers[at + 1])
                for at, symbol in enumerate(pointers)
                if symbol == "!" and kind != "noun"
            }
    thesaurus = {
        "verbs": " ".join(lemmas.pop("verb")),
        "others": " ".join(sorted({lemma for some in lemmas.values() for lemma in some})),
        "irregular": irregular,
        "synonyms": sorted({" ".join(sorted(one)) for one in members.values() if len(one) > 1}),
        "opposites": sorted(
            {f"{a} {b}" for x, y in opposed for a in members[x] for b in members[y]}
        ),
    }
    return gzip.compress(json.dumps(thesaurus).encode(), mtime=0)


def _rows(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text("utf-8").splitlines() if line[:1] != " "]
