"""Finding a task's objects in a clause: `tru1` as "truck 1", "the first lorry" or "1号卡车"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from stormplan.model.language import lexicon
from stormplan.model.pddl import PlanningTask
from stormplan_planner.following.pddl.matching import Refused
from stormplan_planner.following.pddl.words import (
    LANGUAGES,
    Word,
    listed,
    stem,
    thesaurus,
    words,
)

Role = Literal["to", "from"] | None
LONGEST_COMPOUND = 24


class Mention(NamedTuple):
    objects: frozenset[str]
    """Any one of these is meant."""
    role: Role = None
    also: bool = False
    """It is listed with the mention before it, and asks for the same action again."""
    leads: bool = False
    """It stands before the verb, as whoever acts does."""


def name_words(name: str) -> list[Word]:
    """Return a name's words, cutting a compound such as `putegginpan` into known ones."""
    parts = re.split("[-_ ]", name)
    found = words(" ".join(piece for part in parts for piece in _pieces(part) or [part]))
    for word in [word for word in found if not word.senses]:
        ends = (word.text[at:] for at in range(2, len(word.text) - 3))
        found += words(next((end for end in ends if (stem(end),) in thesaurus()), ""))
    return found


@lru_cache(10_000)
def _pieces(text: str) -> tuple[str, ...]:
    """Return the fewest known words that spell the text, or none."""
    if text in listed("compounding") or (len(text) > 2 and (stem(text),) in thesaurus()):
        return (text,)
    if len(text) > LONGEST_COMPOUND or not text.isascii():
        return ()
    cuts = ((_pieces(text[:at]), _pieces(text[at:])) for at in range(2, len(text) - 1))
    return min((head + tail for head, tail in cuts if head and tail), key=len, default=())


def _spelled(texts: Iterable[str]) -> str:
    """Return a key under which "coat hanger" is `coathanger`, but "1 11" is not "11 1"."""
    return "".join(f"{text}." if text.isdecimal() else text for text in texts)


class Objects:
    def __init__(self, task: PlanningTask, fluents: set[str]) -> None:
        self.sorts = {name: set(types) - {"object"} for name, types in task.objects.items()}
        for fact in task.init:
            if len(fact) == 2 and fact[0] not in fluents:
                self.sorts[fact[1]].add(fact[0])
        self.nouns: dict[str, list[Word]] = {}
        self._tagged: dict[str, list[str]] = defaultdict(list)
        self._spelled: dict[str, str] = {}
        self._plain: dict[str, list[Word]] = {}
        for name, sorts in self.sorts.items():
            parts = re.findall(r"[^\W\d_]+|\d+", name)
            if name[:-1] in sorts and name[-1].isalpha():
                parts = [name[:-1], name[-1]]
            tags = [part for part in parts if part.isdecimal()]
            tag = " ".join(tags) or (
                parts[-1] if parts and re.fullmatch("[a-z]", parts[-1]) else ""
            )
            own = [word for part in parts if part != tag for word in name_words(part)]
            self.nouns[name] = own + [word for sort in sorted(sorts) for word in name_words(sort)]
            self._spelled[_spelled(word.text for word in words(name))] = name
            if tag:
                self._tagged[" ".join(part.lstrip("0") or "0" for part in tag.split())].append(name)
            elif own:
                self._plain[name] = [word for part in parts for word in words(part)]
        self._longest = 1 + max((len(words(name)) for name in self.sorts), default=0)

    def alike(self, one: str, other: str) -> bool:
        sorts = self.sorts[one], self.sorts[other]
        return sorts[0] == sorts[1] or bool(sorts[0] & sorts[1])

    def is_one(self, mention: Mention, senses: frozenset[str]) -> bool:
        return any(word.senses & senses for word in self.nouns[min(mention.objects)])

    def called(self, noun: Word, among: Sequence[str] | None = None) -> list[str]:
        """Return the objects that a noun fits best, their own name's first word counting most."""
        fits = {
            name: max(
                (noun.likeness(word) - 0.01 * bool(at) for at, word in enumerate(self.nouns[name])),
                default=0,
            )
            for name in (self.nouns if among is None else among)
        }
        best = max(fits.values(), default=0)
        return [name for name, fit in fits.items() if fit == best > 0 and not noun.is_empty]

    def mentions(self, clause: str) -> tuple[list[Mention], list[Word]]:
        """Return the objects that a clause names, and its other words."""
        found = [word for word in words(clause) if word.text not in listed("numbering")]
        spans = list(self._spans(found, clause))
        used = {at for start, end, _ in spans for at in range(start, end)}
        named = [found[at] for at in used]
        mentions: list[Mention] = []
        for number, (start, _, objects) in enumerate(spans):
            gap = [word.text for word in found[spans[number - 1][1] if number else 0 : start]]
            near = [piece for text in gap[-4:] for piece in text.split()[-1:]]
            cues = (role for text in near[::-1] for role in _roles(text))
            links = [text for text in gap if text not in listed("stop") - listed("lists")]
            also = bool(mentions and links) and set(links) <= listed("lists")
            also = also and self.alike(min(objects), min(mentions[-1].objects))
            role = mentions[-1].role if also else next(cues, None)
            leads = all(word.is_empty for word in found[:start] if word not in named)
            mentions.append(Mention(frozenset(objects), role, also, leads))
        # "Hoist 0" is an order to hoist, unless the clause has another verb.
        acts = any(word.is_verb for at, word in enumerate(found) if at not in used)
        free = {start for start, end, _ in spans if end == start + 1} if acts else used
        kept = (w for at, w in enumerate(found) if at not in used or (w.is_verb and at in free))
        return mentions, list(kept)

    def _spans(self, found: list[Word], clause: str) -> Iterator[tuple[int, int, list[str]]]:
        texts = [word.text for word in found]
        at = free = 0
        noun: Word | None = None
        while at < len(found):
            span = self._spelling(texts, at, clause) or self._described(found, at)
            if at == 0 and span and span[1] == 1 and found[0].is_verb and found[1:]:
                span = None
            span = span or self._coordinates(found, at)
            if not span and (tag := _tag(texts, at)):
                before = found[at - 1] if at > free else None
                if before and before.text in listed("lists"):
                    before = noun
                after = next((w for w in found[at + 1 : at + 3] if w.text not in "号个"), None)
                span, noun = self._numbered(found, at, tag, before, after)
            if span:
                yield span
                free = span[1]
            at = max(at + 1, free)

    def _spelling(
        self, texts: list[str], at: int, clause: str
    ) -> tuple[int, int, list[str]] | None:
        for size in range(min(self._longest, len(texts) - at), 0, -1):
            name = self._spelled.get(_spelled(texts[at : at + size]))
            if name and not (name in listed("stop") and _is_word(texts, at, clause)):
                return at, at + size, [name]
        return None

    def _described(self, found: list[Word], at: int) -> tuple[int, int, list[str]] | None:
        for name, parts in self._plain.items():
            said = found[at : at + len(parts)]
            if (
                len(said) == len(parts)
                and not found[at].is_empty
                and not (at == 0 and found[0].is_verb)
            ):
                pairs = zip(said, parts, strict=True)
                if all(
                    a.stem == b.stem or any(s.startswith("nouns.") for s in a.senses & b.senses)
                    for a, b in pairs
                ):
                    return at, at + len(parts), [name]
        return None

    def _abbreviating(self, noun: Word, among: Sequence[str]) -> list[str]:
        """Return those whose names begin as the noun does: `d2`, for "disk 2"."""
        if noun.is_empty or (noun.is_verb and not noun.is_noun) or self.called(noun):
            return []
        return [name for name in among if noun.text.startswith(re.split(r"[-_\d]", name)[0])]

    def _coordinates(self, found: list[Word], at: int) -> tuple[int, int, list[str]] | None:
        """Read "position 6 5" as `pos-6-5`, and "x0 y1" as `loc-x0-y1`."""
        ahead = " ".join(word.text for word in found[at : at + 6])
        if not (run := re.match(r"(?:[a-z] )?\d+(?: (?:[a-z] )?\d+)+\b", ahead)):
            return None
        tagged = self._tagged.get(" ".join(re.findall(r"\d+", run[0])), [])
        named = self.called(found[at - 1], tagged) if at else []
        return (at - bool(named), at + len(run[0].split()), named or tagged) if tagged else None

    def _numbered(
        self, found: list[Word], at: int, tag: str, before: Word | None, after: Word | None
    ) -> tuple[tuple[int, int, list[str]] | None, Word | None]:
        """Read a number or letter with the noun beside it, if they name something."""
        text, tagged = found[at].text, self._tagged.get(tag, [])
        following = "".join(word.text for word in found[at + 1 : at + 2])
        ordinal = following in ("号", "个", "st", "nd", "rd", "th") or text.endswith(
            ("st", "nd", "rd", "th")
        )
        leads = ordinal or bool(after and after.is_chinese and not (before and self.called(before)))
        # "a ball" and "two balls" count; they do not name.
        nouns = [after, before] if leads else [before]
        for noun in filter(None, nouns):
            if named := self.called(noun, tagged) or self._abbreviating(noun, tagged):
                end = found.index(noun, at) + 1 if noun is after else at + 1
                return (at - (at > 0 and noun is found[at - 1]), end, named), noun
        counted = text.isdecimal() or (ordinal and at > 0 and found[at - 1].text == "the")
        for noun in filter(None, nouns):
            if counted and not noun.is_verb and self.called(noun):
                raise Refused("unmatched", f"the task has no {noun.text} {tag}")
        lettered = any(tag.isalpha() for tag in self._tagged)
        if lettered and not tagged and re.fullmatch("[b-hj-rt-z]", text):
            raise Refused("unmatched", f"the task has nothing called {text.upper()}")
        if tagged and (counted or (len(text) == 1 and text.isascii() and text not in "ai")):
            return (at, at + 1, tagged), None
        return None, None


def _roles(text: str) -> Iterator[Role]:
    if text in listed("to"):
        yield "to"
    if text in listed("from"):
        yield "from"


def _tag(texts: list[str], at: int) -> str:
    text = texts[at]
    for language in LANGUAGES:
        if (number := lexicon(language, "orders")["numbers"].get(text)) is not None:
            return str(number)
    return (text.lstrip("0") or "0") if re.fullmatch(r"\d+|[a-z]", text) else ""


def _is_word(texts: list[str], at: int, clause: str) -> bool:
    """Whether "a" is the article here, and not a block's name."""
    if at and re.search(rf"(?<![A-Za-z]){texts[at].upper()}(?![A-Za-z])", clause[1:]):
        return clause.count(f" {texts[at]} ") > 0 and not _ends_phrase(texts, at)
    return not _ends_phrase(texts, at)


def _ends_phrase(texts: list[str], at: int) -> bool:
    following = "".join(texts[at + 1 : at + 2])
    return not following.isascii() or following in {"", ",", *listed("stop"), *listed("to")}
