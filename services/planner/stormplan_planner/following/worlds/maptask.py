"""The HCRC Map Task (Anderson et al. 1991): routes from spoken dialogue."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from stormplan_planner.following.alignment.decoding import Decoder, Search
from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.training import Training
from stormplan_planner.following.alignment.world import Demonstration, Graph, Node, Sentence
from stormplan_planner.following.worlds.benchmark import Row, Tally, read_rows

Walk = tuple[str | None, frozenset[str]]
"""The landmark reached, and all that have been."""
OUTSET: Walk = None, frozenset()
FINISH = "finish"
CONTEXT = 4
MENTIONS = 3
"""Later mentions of a landmark mostly look back, and would outvote the order of the first."""


class Map:
    def __init__(self, row: Row) -> None:
        self.centres = {mark["id"]: mark["center"] for mark in row["landmarks"]}
        self.names = {mark["id"]: frozenset(_words(mark["name"])) for mark in row["landmarks"]}
        # A route round a wide landmark stays far from its centre, and so does not count as a visit.
        self.widths = {
            mark["id"]: max((math.dist(p, mark["center"]) for p in mark["polygon"]), default=0)
            for mark in row["landmarks"]
        }
        self.first = row["gold_landmarks"][0]
        self.lengths = {
            mark: {other: math.dist(a, b) for other, b in self.centres.items()}
            for mark, a in self.centres.items()
        }
        self.hop = cache(self._hop)

    def actions(self, walk: Walk) -> list[str]:
        if walk[0] is None:
            return [self.first]
        return [] if self.is_goal(walk) else [mark for mark in self.centres if mark not in walk[1]]

    def apply(self, walk: Walk, mark: str) -> Walk:
        return mark, walk[1] | {mark}

    def is_goal(self, walk: Walk) -> bool:
        return walk[0] == FINISH

    def graph(self, walk: Walk, mark: str) -> Graph:
        labels = self.hop(walk[0], mark) if walk[0] else ()
        if here := walk[0]:
            lengths = self.lengths[here]
            nearer = sum(lengths[other] < lengths[mark] for other in lengths.keys() - walk[1])
            labels += (f"nearer={min(nearer, 3)}",)
        if any(self.names[mark] == self.names[other] for other in walk[1]):
            labels += ("namesake",)
        if mark == FINISH:
            labels += (f"finish, leaving {min(3, (len(self.centres) - len(walk[1])) // 2)}",)
        return Node(labels), Node(("to",), self.names[mark])

    def _hop(self, here: str, there: str) -> tuple[str, ...]:
        a, b = self.centres[here], self.centres[there]
        length, middle = math.dist(a, b), [(a[i] + b[i]) / 2 for i in (0, 1)]
        others = [centre for mark, centre in self.centres.items() if mark not in (here, there)]
        between = sum(math.dist(middle, centre) < length / 2 for centre in others)
        dx, dy = b[0] - a[0], b[1] - a[1]
        return (
            *(f"over {far}" for far in range(100, min(int(length), 600), 75)),
            f"closer={self.lengths[there][FINISH] < self.lengths[here][FINISH]}",
            *(f"wider than {wide}" for wide in (50, 70, 90, 120) if self.widths[there] > wide),
            f"between={min(between, 3)}",
            *(["east" if dx > 0 else "west"] if abs(dx) > length / 2 else []),
            *(["south" if dy > 0 else "north"] if abs(dy) > length / 2 else []),
        )

    def mentions(self, turns: Sequence[tuple[str, str]]) -> Iterator[Sentence]:
        """Yield a sentence for each time that the giver names a landmark, with the words near."""
        found = list(self._named(turns))
        totals = Counter(name for name, _ in found)
        seen: Counter[frozenset[str]] = Counter()
        for name, around in found:
            if seen[name] < MENTIONS:
                cues = [f"~{other}" for other in around if other not in name]
                tags = f"<time {seen[name]}>", f"<of {min(totals[name], 6) // 2}>"
                yield (("<mention>", *tags, *cues, *sorted(name)),)
            seen[name] += 1

    def _named(
        self, turns: Sequence[tuple[str, str]]
    ) -> Iterator[tuple[frozenset[str], list[str]]]:
        names = sorted(set(self.names.values()), key=sorted)
        owners = Counter(word for name in names for word in name)
        for words in (_words(text) for speaker, text in turns if speaker == "g"):
            for at, word in enumerate(words):
                for name in (name for name in names if word in name):
                    whole = name.issubset(words[max(0, at - 3) : at + 1])
                    short = owners[word] == 1 and words[at - 1] == "the"
                    if (whole or short) and not name.intersection(words[at + 1 : at + 3]):
                        yield name, words[max(0, at - CONTEXT - 1) : at + CONTEXT]


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall("[a-z]+", text.lower().replace("'", ""))]


class MapTask:
    training = Training(rounds=2, iterations=25, penalty=4.0, rarest=400, lexical=False)
    search = Search(beam=20, gap=2, shares=True, toll=1.5)
    folds = ("test",)

    def __init__(self, folder: Path) -> None:
        rows = read_rows(folder / "maps.jsonl")
        self.maps = {row["map"]: Map(row) for row in rows}
        self.routes = {row["map"]: row["gold_landmarks"] for row in rows}
        self.dialogues = read_rows(folder / "dialogues.jsonl.gz")

    def demonstrations(self, fold: str | None) -> Iterator[Demonstration]:
        for row in (row for row in self.dialogues if row["split"] == "train"):
            world, plan = self.maps[row["map"]], [*dict.fromkeys(self.routes[row["map"]]), FINISH]
            yield Demonstration(world, OUTSET, list(world.mentions(row["turns"])), plan)

    def test(self, fold: str, model: Model, search: Search) -> Tally:
        decoders = {name: Decoder(model, world, search) for name, world in self.maps.items()}
        right = total = 0
        for row in (row for row in self.dialogues if row["split"] == fold):
            sentences = list(self.maps[row["map"]].mentions(row["turns"]))
            plan = decoders[row["map"]].follow(OUTSET, sentences).plan
            found = Counter(pairwise(mark for mark in plan if mark != FINISH))
            gold = Counter(pairwise(self.routes[row["map"]]))
            right += 2 * (found & gold).total()
            total += found.total() + gold.total()
        return {"F1": (right, total)}
