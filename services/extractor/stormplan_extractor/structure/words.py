"""The patterns of one document's language."""

import re
from dataclasses import dataclass

from stormplan.model.language import Language, pattern


@dataclass(frozen=True, slots=True)
class Words:
    language: Language
    own_levels: tuple[str, ...] = ()
    """Levels that this plan names in its own way, least severe first."""

    def outline(self, key: str) -> re.Pattern[str]:
        return pattern(self.language, "outline", key)

    def bodies(self, key: str) -> re.Pattern[str]:
        return pattern(self.language, "bodies", key)

    def ladders(self, key: str) -> re.Pattern[str]:
        return pattern(self.language, "ladders", key)

    def length(self, text: str) -> float:
        """In words, two Chinese characters counting as one."""
        return len(text) / 2 if self.language == "zh" else text.count(" ") + 1

    def orders(self, text: str) -> bool:
        """Whether `text` plainly tells someone to do something."""
        binding = self.outline("binding").search
        is_bound = binding(text) and binding(self.outline("storm_will").sub("", text))
        return bool(is_bound) or self.opens_with_verb(text)

    def opens_with_verb(self, text: str) -> bool:
        return bool(self.outline("imperative").match(text))

    def introduces(self, text: str) -> bool:
        """Whether `text` ends as the lead-in of a list does."""
        return text.endswith((":", "：")) or bool(self.outline("introduces").search(text[-160:]))

    def could_be_title(self, text: str) -> bool:
        inner = text.rstrip(".。:： ")
        if not inner or self.length(inner) > 16 or self.orders(inner):
            return False
        if self.language == "zh":
            return not re.search("[。；;]|[：:].{12}|[，,].{8}", inner)
        return not re.search(r"[a-z]{5}\. [A-Z]|[;,]$", inner) and not inner[0].islower()

    def looks_like_title(self, text: str) -> bool:
        """Whether `text` reads as a title even with no style or number to say so."""
        if not self.could_be_title(text):
            return False
        if self.language == "zh":
            return len(text) <= 20 and not re.search("[，,：:].", text)
        long_words = re.findall(r"\b[A-Za-z][\w'’-]{3,}", re.sub(r"\(.*?\)", "", text))
        return sum(word[0].isupper() for word in long_words) >= 0.7 * len(long_words)
