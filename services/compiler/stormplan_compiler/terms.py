"""Merging the wordings of one term, typing terms, and finding a group's members."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, cast

from stormplan.model.language import Language, lexicon
from stormplan.model.review import Glossary, Merge, Review, Term, TermType
from stormplan_compiler import verbs
from stormplan_compiler.departments import Departments
from stormplan_compiler.words import (
    REMEMBERED,
    cues,
    fold,
    hazards_in,
    opposed,
    plain,
    stems,
    tokens,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], "NDArray[np.float32]"]
Why = Literal["abbreviation", "spelling", "synonym", "embedding", "added"]

SIMILAR = 0.9
"""The cosine from which two terms are proposed as one."""
MAX_EMBEDDED = 4000
_ACRONYM = re.compile(r"^[^,/]+ \(([A-Z]{2,8}s?)\)$")
_PREPOSITION = re.compile(r" (?:of|to|in|on|at|for|from|with|about|that|which|regarding) ")


@lru_cache(REMEMBERED)
def name_key(name: str, language: Language) -> str:
    """Return what the spellings of a name share: "Dist. Collectors", "District Collector/s"."""
    bare = plain(name).replace("&", " and ").replace("/s", "s").replace("(s)", "s")
    bare = cues(language, "wording", "name_fillers").any.sub(" ", bare)
    if language == "zh":
        for word, usual in lexicon(language, "wording")["spellings"].items():
            bare = bare.replace(word, usual)
        return fold(bare) or fold(name)
    spellings = lexicon(language, "wording")["spellings"]
    words = [spellings.get(word, word) for word in re.findall(r"\w+", bare.casefold())]
    # An acronym keeps its last letter, and only a plural's ending goes.
    words = [re.sub(r"(?<=\w{3})(?:ies|y|(?<!s)s)$", "", word) for word in words]
    if len(words) > 1 and words[0] == "department":
        words = [*words[1:], words[0]]
    return " ".join(words) or fold(name)


def tier(name: str, language: Language) -> str:
    """Return the tier of government that a name starts with, or ""."""
    bare = cues(language, "wording", "partial").any.sub("", name_key(name, language)).lstrip()
    found = cues(language, "wording", "tiers").any.match(bare)
    return found[0] if found else ""


@lru_cache(REMEMBERED)
def type_of(phrase: str, language: Language) -> TermType:
    """Return the type of a phrase's head: its last typed word, in English before "of" or "to"."""
    text = plain(phrase)
    head = _PREPOSITION.split(text, maxsplit=1)[0] if language == "en" else text[-16:]
    ends = [
        (match.end(), len(match[0]), kind)
        for kind in lexicon(language, "wording")["types"]
        for match in cues(language, "wording", "types", kind).any.finditer(head)
    ]
    return cast(TermType, max(ends)[2]) if ends else "matter"


class Terms:
    """A review's terms: what each is merged into, its type, and who belongs to it."""

    def __init__(self, review: Review) -> None:
        self.language = language = review.reading.language
        duties = review.duties
        self.agencies = Counter(name for d in duties for name in (d.actor, d.recipient) if name)
        self.objects = Counter(duty.object for duty in duties if duty.object)
        self.verbs = Counter(duty.action for duty in duties)
        self._types = {term.text: term.type for term in review.types}
        self._into: dict[str, str] = {}
        self._apart = {frozenset((m.term, m.into)) for m in review.merges if m.undone}
        self.kept_apart = {text for pair in self._apart for text in pair}
        self.merges = [merge for merge in review.merges if merge.undone]
        for merge in review.merges:
            if not merge.undone:
                self._merge(merge.term, merge.into, merge.why)

        groups = review.all_groups
        members = [member for group in groups for member in group.members]
        used = [name for detail in review.details for name in detail.uses]
        names = [*(name for name, _ in self.agencies.most_common()), *members, *used]
        keys = {name_key(name, language) for name in (*names, *(group.name for group in groups))}
        defined = [
            (short.full, short.short)
            for short in review.reading.abbreviations
            if name_key(short.full, language) in keys or name_key(short.short, language) in keys
        ]
        names = list(dict.fromkeys([*names, *(name for pair in defined for name in pair)]))
        self._names = names
        self._by_key = self._merge_alike(names, lambda name: name_key(name, language), "spelling")
        for full, short in (*defined, *_contractions(names, language)):
            self._merge(full, short, "abbreviation")
        for name in self.agencies:
            acronym = _ACRONYM.match(name)
            if acronym and (known := self._by_key.get(name_key(acronym[1], language))):
                self._merge(name, known, "abbreviation")
        for merge in review.merges:
            self._by_key.setdefault(name_key(merge.term, language), merge.term)
            self._by_key.setdefault(name_key(merge.into, language), merge.into)
        objects = [text for text, _ in self.objects.most_common() if text not in self.agencies]
        self._merge_alike(objects, lambda text: name_key(text, language), "spelling")
        actions = [verb for verb, _ in self.verbs.most_common()]
        self._merge_alike(actions, lambda verb: " ".join(stems(verb)), "spelling")
        self._merge_alike(actions, lambda verb: verbs.synonym(verb, language), "synonym")

        # A committee lists its members too, but its duties are its own.
        collective = cues(language, "wording", "collective")
        self._groups = {
            self.name(group.name): group.members
            for group in groups
            if group in review.groups or collective(plain(group.name))
        }
        self._actors = {self.merged(duty.actor) for duty in duties if duty.actor}
        self._group_keys = {name_key(name, language): name for name in self._groups}

    def _merge(self, term: str, into: str, why: Why) -> None:
        old, new = self.merged(term), self.merged(into)
        if old == new:
            return
        if why != "added" and any({*map(self.merged, pair)} == {old, new} for pair in self._apart):
            return
        self._into[old] = new
        self.merges.append(Merge(term=term, into=into, why=why))

    def _merge_alike(
        self, texts: Iterable[str], key: Callable[[str], str], why: Why
    ) -> dict[str, str]:
        """Merge each text into the first that has its key, and return those by key."""
        firsts: dict[str, str] = {}
        for text in texts:
            first = firsts.setdefault(key(text), text)
            if first is not text and text not in self._into:
                self._merge(text, first, why)
        return firsts

    def merged(self, text: str) -> str:
        """Return the wording that plans use for one of the document's terms."""
        while text in self._into:
            text = self._into[text]
        return text

    def name(self, text: str) -> str:
        """Return the name that plans use for an agency, however it is spelt."""
        if text not in self.agencies and text not in self._into:
            text = self._by_key.get(name_key(text, self.language), text)
        return self.merged(text)

    def type(self, text: str) -> TermType:
        merged = self.merged(text)
        if given := self._types.get(text) or self._types.get(merged):
            return given
        kind = type_of(merged, self.language)
        if merged in self.agencies or text in self.agencies:
            return kind if kind == "people" else "agency"
        return kind

    def _group(self, name: str) -> str | None:
        key = name_key(self.name(name), self.language)
        if key in self._group_keys or cues(self.language, "wording", "partial")(plain(name)):
            return self._group_keys.get(key)
        # "省防总成员单位" is the group "成员单位", if a body's name is all that stands before it.
        for ending, group in self._group_keys.items():
            if key.endswith(ending) and key.removesuffix(ending).strip() in self._by_key:
                return group
        return None

    def is_group(self, name: str) -> bool:
        """Whether `name` is a group, even an empty one such as "the relevant" ones of another."""
        whole = cues(self.language, "wording", "partial").any.sub("", plain(name))
        return any(self._group(one) is not None for one in {name, " ".join(whole.split())})

    def members(self, name: str) -> list[str]:
        """Return a group's members, and theirs if they are groups."""
        if (own := self._group(name)) is None:
            return self.presumed.get(self.name(name), [])
        found: dict[str, None] = {}
        seen = {own}
        queue = list(self._groups[own])
        for member in queue:
            group = self._group(member)
            if not self._groups.get(group or "") or (group == own and member in self._groups[own]):
                found[self.name(member)] = None
            elif group and group not in seen:
                seen.add(group)
                queue += self._groups[group]
        return list(found)

    @cached_property
    def presumed(self) -> dict[str, list[str]]:
        """The bodies that general names are taken to mean, where no group says otherwise."""
        names = list(dict.fromkeys(map(self.merged, self._names)))
        departments = Departments(names, self.language)
        meant = ((name, departments.meant_by(name)) for name in names if name in self._actors)
        return {name: bodies for name, bodies in meant if bodies and not self.is_group(name)}

    def glossary(self) -> Glossary:
        counts: Counter[tuple[str, TermType]] = Counter()
        for text, count in (*self.agencies.items(), *self.objects.items()):
            counts[self.merged(text), self.type(text)] += count
        for text, count in self.verbs.items():
            counts[self.merged(text), "verb"] += count
        terms = [Term(text=text, type=kind, count=n) for (text, kind), n in counts.most_common()]
        return Glossary(terms=tuple(terms), merges=tuple(self.merges))

    def proposals(self, embed: Embed) -> list[Merge]:
        """Return merges by meaning, undone: an embedding is too rough to merge unasked."""
        terms = self.glossary().terms[:MAX_EMBEDDED]
        if len(terms) < 2:
            return []
        vectors = unit_vectors(embed, [term.text for term in terms])
        proposed = []
        for row, term in enumerate(terms):
            scores = vectors[:row] @ vectors[row]
            for column in sorted((scores >= SIMILAR).nonzero()[0], key=lambda c: -scores[c]):
                if self._may_merge(term, into := terms[column]):
                    proposed.append(
                        Merge(term=term.text, into=into.text, why="embedding", undone=True)
                    )
                    break
        return proposed

    def _may_merge(self, one: Term, other: Term) -> bool:
        texts, language = (one.text, other.text), self.language
        if one.type != other.type or frozenset(texts) in self._apart or opposed(*texts, language):
            return False
        if len({tuple(re.findall(r"\d+|\b[IV]+\b", plain(text), re.A)) for text in texts}) > 1:
            return False
        if hazards_in(one.text, language) != hazards_in(other.text, language):
            return False
        if one.type != "agency":
            return True
        if len({name_key(text, language)[-2:] for text in texts}) > 1:
            return False
        # Departments are alike in meaning, so one name must be the other with words left out.
        short, long = sorted((tokens(text, language) for text in texts), key=len)
        return short <= long and tier(one.text, language) == tier(other.text, language)


def glossary(review: Review) -> Glossary:
    return Terms(review).glossary()


def unit_vectors(embed: Embed, texts: Sequence[str]) -> "NDArray[np.float32]":
    vectors = embed(texts)
    lengths = ((vectors * vectors).sum(axis=1, keepdims=True) ** 0.5).clip(min=1e-9)
    return cast("NDArray[np.float32]", vectors / lengths)


def _contractions(names: Iterable[str], language: Language) -> Iterator[tuple[str, str]]:
    """Yield each contracted name of a department with the one full name that it fits."""
    endings = lexicon(language, "wording")["contractible"]
    families: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in names:
        key, rank = name_key(name, language), tier(name, language)
        middle = key[len(rank) : -1]
        simple = middle.isalpha() and not any(ending in middle for ending in endings)
        if rank and key[-1] in endings and len(middle) > 1 and simple and fold(name) == name:
            families[rank + middle[0], key[-1]].setdefault(middle, name)
    for family in families.values():
        for short, name in family.items():
            fits = re.compile(".*".join(short))
            # A name that only goes on is another body's: 市公安局, 市公安交管局.
            fuller = [n for long, n in family.items() if short not in long and fits.match(long)]
            if len(fuller) == 1:
                yield name, fuller[0]
