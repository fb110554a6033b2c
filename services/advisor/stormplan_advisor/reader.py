"""What the models make of a text: its vectors, its statements, and what it entails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from stormplan.model.language import Language, lexicon
from stormplan.model.triple import Triple
from stormplan_advisor.matching.likeness import Encoded, spans
from stormplan_advisor.networks.encoders import Embedder, Entailer, Floats


@dataclass(frozen=True, slots=True)
class Reader:
    embedder: Embedder
    entailer: Entailer
    triples: Callable[[Sequence[str]], list[Triple]]
    embed: Callable[[Sequence[str]], Floats]
    """The extractor's embeddings, which know both languages."""
    _commonplaces: dict[Language, Floats] = field(default_factory=dict, init=False)

    def commonplaces(self, language: Language) -> Floats:
        """Return the vectors of sentences that could be in any story."""
        if language not in self._commonplaces:
            encode = self.english if language == "en" else self.multilingual
            encoded = encode(lexicon(language, "commonplaces")["sentences"])
            self._commonplaces[language] = np.array([one.vector for one in encoded])
        return self._commonplaces[language]

    def english(self, texts: Sequence[str]) -> list[Encoded]:
        encoded = []
        for text in texts:
            terms = spans(text)
            vectors = self.embedder.embed(text, [(term.start, term.end) for term in terms])
            encoded.append(Encoded(text, [term.lemma for term in terms], *vectors))
        return encoded

    def multilingual(self, texts: Sequence[str]) -> list[Encoded]:
        return [
            Encoded(text, [term.lemma for term in spans(text)], vector)
            for text, vector in zip(texts, self.embed(texts) if texts else (), strict=True)
        ]
