"""What one tagged frame says, in its clause's own words."""

from dataclasses import dataclass
from typing import cast

from stormplan.model.duty import Modality
from stormplan.model.language import Language, lexicon, pattern
from stormplan_extractor.duties.times import Kind, stated
from stormplan_extractor.tagging.scheme import Frame, Mark

_EDGES = " \t,;:，；：、。"
_PAIRS = {"(": ")", "（": "）", "“": "”", "《": "》", "[": "]"}


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    frame: Frame
    language: Language
    floor: int = 0
    """Where the verb before this one ends."""

    def of(self, mark: Mark) -> str:
        """Return the span's words, without stray punctuation and with its brackets closed."""
        words = self.text[mark.start : mark.end].strip(_EDGES)
        if mark.label == "actor":
            words = pattern(self.language, "duties", "dangling").sub("", words)
        for left, right in _PAIRS.items():
            if words.count(left) > words.count(right) and self.text[mark.end :].startswith(right):
                words += right
        return words

    def all(self, role: str) -> list[str]:
        found = (self.of(mark) for mark in self.frame.arguments if mark.label == role)
        return list(dict.fromkeys(words for words in found if any(map(str.isalnum, words))))

    def joined(self, role: str, joiner: str | None = None) -> str | None:
        return (lexicon(self.language, "duties")["joiner"] if joiner is None else joiner).join(
            self.all(role)
        ) or None

    @property
    def object(self) -> str:
        """Where a verb has no other object, its recipient is the phrase that completes it."""
        gap = "" if self.language == "zh" else " "
        first, *rest = self.all("object") or [self.recipient or ""]
        fronted = 0 <= self.text.find(first) < self.frame.predicate.start
        if rest and fronted and pattern(self.language, "duties", "theme").match(first):
            # Run together, "水位不得超过汛限" would read "超过水位汛限".
            after = gap.join(rest)
            return after if first in after else f"{after}（{first}）"
        words = gap.join([first, *rest])
        return pattern(self.language, "duties", "fronting").sub("", words)

    @property
    def recipient(self) -> str | None:
        return self.joined("recipient", "、" if self.language == "zh" else ", ")

    @property
    def modality(self) -> Modality:
        return cast(Modality, self.frame.predicate.label)

    @property
    def actors(self) -> list[str]:
        """The bodies that the text names, each with the last word that their list shares."""
        shared, headless, denial, pronoun = (
            pattern(self.language, "duties", key)
            for key in ("shared_head", "headless", "denial", "pronoun")
        )
        names: list[str] = []
        head = None
        for mark in reversed([mark for mark in self.frame.arguments if mark.label == "actor"]):
            name, end = self.of(mark), mark.end
            head = shared.match(self.text, end) or shared.fullmatch(name[-2:]) or head
            name = denial.sub("", name) if self.modality == "must_not" else name
            if any(map(str.isalnum, name)) and not pronoun.fullmatch(name):
                names.append(name + head[1] if head and headless.fullmatch(name) else name)
        return list(dict.fromkeys(reversed(names)))

    def time(self, kind: Kind) -> tuple[str, str] | None:
        """Return the duration and wording of the interval or deadline.

        It stands in a time span, or else in the verb's own clause outside any other argument.
        """
        spans = self.all("time")
        counts = [one for one in spans if pattern(self.language, "times", "count").fullmatch(one)]
        for words in (*spans, self._own_words()):
            if found := stated(kind, words, self.language):
                counted = counts and stated(kind, found[1] + counts[0], self.language)
                return (counted or found)[0], found[1]
        return None

    def _own_words(self) -> str:
        pauses = lexicon(self.language, "duties")["pauses"]
        _, start, end = self.frame.predicate
        start = max(self.text.rfind(pause, 0, start) for pause in pauses) + 1
        earlier = max(self.text.rfind(pause, 0, max(0, start - 1)) for pause in pauses) + 1
        if earlier >= self.floor and self.text[start - 1 : start] in (",", "，"):
            # "Within six hours, the town shall": a clause with no verb may be nothing but a time.
            clause = self.text[earlier : start - 1].strip()
            found = stated("within", clause, self.language)
            if found and (clause.endswith(found[1]) or clause.startswith(found[1])):
                start = earlier
        for mark in self.frame.arguments:
            if mark.start <= end + 1:
                end = max(end, mark.end)
        letters = list(self.text[start:end])
        for label, first, last in self.frame.arguments:
            if label != "time":
                for at in range(max(first, start), min(last, end)):
                    letters[at - start] = " "
        return "".join(letters)
