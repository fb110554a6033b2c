"""Cutting an order into clauses, and putting them in the order of doing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from stormplan.errors import BadInput
from stormplan.model.language import Language, lexicon, pattern, sentences
from stormplan.model.orders import OrderClause
from stormplan_planner.following.pddl.words import language_in, listed, plain, words

MAX_CHARACTERS = 20_000
MAX_SENTENCE = 1_000
MAX_CLAUSES = 200
_EDGES = " \t,.。!?:;、\"'“”"


def read_order(text: str, duties: bool = False) -> list[OrderClause]:
    """Among `duties`, "avoid" is a verb like any other, and two verbs may share an object."""
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the order is over the limit of {MAX_CHARACTERS:,} characters")
    clauses: list[OrderClause] = []
    last = 0
    for number, sentence in enumerate(_sentences(text)):
        if len(sentence) > MAX_SENTENCE:
            raise BadInput(f"sentence {number + 1} is over {MAX_SENTENCE:,} characters; divide it")
        language = language_in(sentence)
        reader = _Reader(number, language, duties)
        sentence, earlier = reader.cue("earlier").subn("", sentence)
        found = list(reader.sentence(sentence))
        if earlier and clauses[last:]:
            clauses[last : last + 1] = [*found, replace(clauses[last], ordered=True)]
        else:
            last = len(clauses)
            clauses += found
    if not clauses:
        raise BadInput("the order has no words")
    if len(clauses) > MAX_CLAUSES:
        raise BadInput(f"the order is over the limit of {MAX_CLAUSES} clauses")
    return clauses


def _sentences(text: str) -> Iterator[str]:
    # A block or room named by a letter ends a sentence, where prose would have an initial.
    for part in re.split(
        r"(?<=\b[A-Za-z]\.)\s+(?=[A-Z][a-z])|(?<=[\w ]\w\.)\s+(?!of )(?=[a-z])", text
    ):
        for start, end in sentences(part):
            if re.search(r"[^\W\d]", sentence := " ".join(plain(part[start:end]).split())):
                yield sentence


@cache
def _orderings(language: Language) -> list[re.Pattern[str]]:
    forbids = pattern(language, "orders", "forbids").pattern
    sources = lexicon(language, "orders")["orderings"]
    return [re.compile(source.replace("<<forbids>>", forbids), re.I) for source in sources]


class _Reader:
    def __init__(self, number: int, language: Language, duties: bool) -> None:
        self.number, self.language, self.duties = number, language, duties
        self.negations = ("forbids",) if duties else ("forbids", "avoids")

    def cue(self, key: str) -> re.Pattern[str]:
        return pattern(self.language, "orders", key)

    def sentence(self, text: str) -> Iterator[OrderClause]:
        def turned(found: re.Match[str]) -> str:
            acts = any(word.is_verb and not word.is_noun for word in words(found["who"]))
            return found[0] if acts else f",{found['then']}{found['who']}"

        text = self.cue("subject_first").sub(turned, text)
        for place, part in enumerate(self.cue("sequence").split(text)):
            yield from self._ordered(part, place > 0)

    def _trimmed(self, text: str) -> str:
        return self.cue("padding").sub("", text.strip(_EDGES)).strip(_EDGES)

    def _ordered(self, text: str, ordered: bool) -> Iterator[OrderClause]:
        text = self._trimmed(text)
        if text.lower() in listed("pronouns") | listed("stop"):
            return
        found = next(filter(None, (p.match(text) for p in _orderings(self.language))), None)
        if found:
            yield from self._ordered(found["first"], ordered)
            yield from self._ordered(found["second"], True)
        elif self.cue("conditional").search(text):
            reason = "it depends on a condition; give the order once that holds"
            yield OrderClause(
                sentence=self.number, words=text, refused="conditional", reason=reason
            )
        else:
            forbids = False
            for joint, piece in self._pieces(text):
                forbids = self._forbids(piece) or (
                    forbids and bool(self.cue("alternatives").search(joint))
                )
                yield OrderClause(
                    sentence=self.number, words=piece, forbids=forbids, ordered=ordered
                )
                ordered = False

    def _forbids(self, text: str) -> bool:
        return any(self.cue(key).search(text) for key in self.negations)

    def _pieces(self, text: str) -> list[tuple[str, str]]:
        """Return each coordinated clause, with the words that join it to the one before."""
        first, *rest = re.split(f"({self.cue('joints').pattern})", text, flags=re.I)
        pieces = [("", first)]
        for joint, piece in zip(rest[::2], rest[1::2], strict=True):
            before = pieces[-1][1]
            # "Shelter and feeding" are two things, but "after opening X and closing Y" two acts.
            gerund = self.cue("gerund").match(piece) and not self.cue("gerund").search(before)
            opens = self._acts(before) and self._opens(joint, piece) and not gerund
            if self._forbids(piece) or opens:
                pieces.append((joint, piece))
            else:
                pieces[-1] = pieces[-1][0], before + joint + piece
        return [(joint, kept) for joint, piece in pieces if (kept := self._trimmed(piece))]

    def _acts(self, text: str) -> bool:
        """Whether the text can be a clause, and is not just the name of whoever is addressed."""
        found = words(text)
        if self.duties and len(found) == 1 and self.language == "en":
            return False
        long = len(found) > 3 and not self.cue("adverbial").match(text)
        return long or any(word.is_verb for word in found) or self._opens("", text)

    def _opens(self, joint: str, text: str) -> bool:
        found = words(self._trimmed(text))
        if self.language == "zh":
            verbs = [word.is_verb for word in found]
            if joint == "、":
                return len(text) > 3 and verbs[:1] == [True]
            return any(verbs) or (joint == "," and len(text) > 4)
        if len(found) < 2:
            return any(
                word.is_verb and (" " in word.text or not (self.duties or word.is_noun))
                for word in found
            )
        determiners = lexicon("en", "orders")["determiners"]
        head = found[0]
        plural = re.search("[^s]s$", head.text.split()[0])
        if head.is_verb:
            return (
                not plural
                or found[1].text in (*determiners, "to")
                or not (self.duties or (head.is_noun and re.fullmatch(r"\d+|.", found[1].text)))
            )
        unknown = not (plural or head.senses or head.is_empty)
        follows = found[1].text in determiners or (joint.startswith(", and") and len(found) > 3)
        acts = found[1].text in ("it", "them") and not head.is_empty
        return (unknown and follows) or acts or head.text in listed("causatives")


def without_negation(text: str) -> str:
    language = language_in(text)
    for key in ("forbids", "avoids"):
        text = pattern(language, "orders", key).sub(" ", text)
    return text
