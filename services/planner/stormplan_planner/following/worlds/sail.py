"""The SAIL mazes of MacMahon, Stankiewicz and Kuipers (AAAI 2006)."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from stormplan.model.language import HAN, Language, lexicon, pattern
from stormplan_planner.following.alignment.decoding import Decoder, Search
from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.training import Training
from stormplan_planner.following.alignment.world import Demonstration, Graph, Node, Sentence
from stormplan_planner.following.worlds.benchmark import Row, Tally, read_rows

Point = tuple[int, int]
Pose = tuple[int, int, int]
STEPS = {0: (0, -1), 90: (1, 0), 180: (0, 1), 270: (-1, 0)}
SIDES = {0: "front", 90: "right", 180: "back", 270: "left"}
UNKNOWN = -1


class Leg(NamedTuple):
    """A turn, a walk, a turn and a walk, any of which may be 0."""

    turn: int
    walk: int
    then: int = 0
    on: int = 0


class Maze:
    def __init__(self, row: Row) -> None:
        self.items = {(node["x"], node["y"]): node["item"] for node in row["nodes"]}
        self.halls = {
            (tuple(edge[a]), tuple(edge[b])): edge for edge in row["edges"] for a, b in ("ab", "ba")
        }
        self.ahead = cache(self._ahead)
        self.view = cache(self._view)

    def actions(self, pose: Pose) -> list[Leg]:
        legs = [Leg(turn, 0) for turn in STEPS]
        for turn in STEPS:
            heading = _turned(pose[2], turn)
            for walk, point in enumerate(self.ahead(pose[:2], heading), 1):
                legs += [Leg(turn, walk, then) for then in STEPS]
                for then in (90, 270):
                    further = self.ahead(point, _turned(heading, then))
                    legs += [Leg(turn, walk, then, on + 1) for on in range(len(further))]
        return sorted(legs, key=lambda leg: sum(map(bool, leg)))

    def apply(self, pose: Pose, leg: Leg) -> Pose:
        first = _turned(pose[2], leg.turn)
        last = _turned(first, leg.then)
        x, y = (pose[i] + STEPS[first][i] * leg.walk + STEPS[last][i] * leg.on for i in (0, 1))
        return x, y, last

    def is_goal(self, pose: Pose) -> bool:
        return True

    def graph(self, pose: Pose, leg: Leg) -> Graph:
        start, first, (x, y, last) = pose[:2], _turned(pose[2], leg.turn), self.apply(pose, leg)
        points = [start, *self.ahead(start, first)[: leg.walk]]
        corner = points[-1]
        points += self.ahead(corner, last)[: leg.on]
        nodes = [*self.view((x, y), last)]
        nodes += self._place("reached" if leg.walk else "here", (x, y), last if leg.on else first)
        if leg.walk:
            nodes += self._place("started", start, first)
            for hall in pairwise(points):
                nodes += self._hall("walked", *hall)
            for number, point in enumerate(points[1:-1], 1):
                role = "turned" if point == corner else "passed"
                nodes += self._place(role, point, first if number <= leg.walk else last)
        return Node(self._labels(pose, leg, corner)), *dict.fromkeys(nodes)

    def _labels(self, pose: Pose, leg: Leg, corner: Point) -> tuple[str, ...]:
        lost, first, end = pose[2] == UNKNOWN, _turned(pose[2], leg.turn), self.apply(pose, leg)
        shape = "".join(letter for letter, part in zip("TWTW", leg, strict=True) if part)
        labels = [f"shape={'lost ' + shape.removeprefix('T') if lost else shape}"]
        labels += [f"{'heading' if lost else 'first'}={leg.turn}", f"then={leg.then}"]
        labels += [f"turn={turn}" for turn in (0 if lost else leg.turn, leg.then) if turn]
        labels += [f"walk={min(walk, 5)}" for walk in (leg.walk, leg.on) if walk]
        labels += ["walks" if leg.walk else "stays"]
        if not self.ahead(end[:2], end[2]):
            labels += ["faces a wall" if leg.on or leg.then or not leg.walk else "stopped by wall"]
        if leg.walk:
            passed = self.ahead(pose[:2], first)[: leg.walk - 1]
            labels += ["to the end"] * (not self.ahead(corner, first))
            labels += [f"junctions passed={min(2, sum(self._forks(p, first) for p in passed))}"]
            labels += [f"at junction={self._forks(corner, first)}"]
            labels += [f"at item={bool(self.items[end[:2]])}"]
            labels += ["had to turn"] * (not lost and not self.ahead(pose[:2], pose[2]))
        return tuple(labels)

    def _forks(self, point: Point, heading: int) -> bool:
        return any(self.ahead(point, _turned(heading, turn)) for turn in (90, 270))

    def _ahead(self, point: Point, heading: int) -> list[Point]:
        following = point[0] + STEPS[heading][0], point[1] + STEPS[heading][1]
        return (
            [following, *self.ahead(following, heading)] if (point, following) in self.halls else []
        )

    def _hall(self, role: str, a: Point, b: Point) -> list[Node]:
        return [_node(role, kind, self.halls[a, b][kind]) for kind in ("floor", "wall")]

    def _place(self, role: str, point: Point, heading: int) -> Iterator[Node]:
        if item := self.items[point]:
            yield _node(role, "item", item)
        exits = {turn: far for turn in STEPS if (far := self.ahead(point, _turned(heading, turn)))}
        straight = len(exits) == 2 and sum(exits) % 180 == 0
        yield _node(role, "exits", "through" if straight else str(len(exits)))
        for turn in exits.keys() & {90, 270}:
            yield _node(role, "floor", self.halls[point, exits[turn][0]]["floor"])

    def _view(self, point: Point, heading: int) -> list[Node]:
        nodes = []
        for turn, side in SIDES.items():
            if far := self.ahead(point, _turned(heading, turn)):
                nodes += self._hall(side, point, far[0])
                nodes += [_node(side, "item", item) for p in far if (item := self.items[p])]
            else:
                nodes.append(_node(side, "closed", ""))
        for further in self.ahead(point, heading):
            crossing = self._place("beyond", further, heading)
            nodes += [node for node in crossing if "beyond floor" in node.labels]
        return nodes


def _node(role: str, kind: str, value: str) -> Node:
    return Node((role, f"{role} {kind}", f"{kind}={value}"))


def _turned(heading: int, turn: int) -> int:
    return (max(heading, 0) + turn) % 360


def parse(text: str, language: Language) -> Sentence:
    """Cut a sentence into phrases, whose words also say if they come early or late in it."""
    text = re.sub(pattern(language, "orders", "articles"), " ", text.lower())
    text = re.sub(pattern(language, "orders", "phrase_starts"), r",\g<0>", text)
    pieces = [re.findall(f"[{HAN}]|[a-z]+|\\d+", piece) for piece in re.split("[,.;，。]", text)]
    counts = lexicon(language, "orders")["counts"]
    pieces = [[counts.get(word, word)[:5] for word in piece] for piece in pieces if piece]
    phrases = []
    for number, words in enumerate(pieces):
        place = "" if len(pieces) == 1 else "<" if number < len(pieces) / 2 else ">"
        pairs = map(" ".join, pairwise(words))
        phrases.append((*words, *pairs, *(place + word for word in words if place)))
    outline = _outline([word for piece in pieces for word in piece], language)
    return (*phrases, (f"<{min(len(pieces), 6)} phrases>", *outline))


def _outline(words: list[str], language: Language) -> list[str]:
    """Return the order of a sentence's turns and walks, whatever else it says."""
    classes = lexicon(language, "orders")["route_words"].items()
    kinds = {word[:5]: kind for kind, some in classes for word in some.split()}
    said = [kinds[word] for word in words if word in kinds]
    ends = [f"^{words[0]}", f"${words[-1]}"] if words else []
    return [*ends, *map(">".join, pairwise(["^", *said, "$"])), "=" + ">".join(said)]


class Sail:
    """Three folds, each of which tests on one maze."""

    training = Training(rounds=1, iterations=60, penalty=4.0, rarest=2, decoys=6)
    search = Search(beam=8, local=0.4)

    def __init__(self, folder: Path, language: Language = "en") -> None:
        self.mazes = {row["map"]: Maze(row) for row in read_rows(folder / "maps.jsonl")}
        self.folds = list(self.mazes)
        self.rows = read_rows(folder / "sentences.jsonl.gz")
        self.paragraphs = read_rows(folder / "paragraphs.jsonl.gz")
        self.told: dict[object, list[Sentence]] = {}
        for row in sorted(self.rows, key=lambda row: row["index"]):
            row["parsed"] = parse(row["text_zh" if language == "zh" else "text"], language)
            self.told.setdefault(row["paragraph"], []).append(row["parsed"])

    def demonstrations(self, fold: str | None) -> Iterator[Demonstration]:
        for row in (row for row in self.rows if row["map"] != fold):
            maze, start, end = self.mazes[row["map"]], tuple(row["path"][0]), row["path"][-1]
            legs = (leg for leg in maze.actions(start) if list(maze.apply(start, leg)) == end)
            if leg := next(legs, None):
                yield Demonstration(maze, start, [row["parsed"]], [leg])

    def test(self, fold: str, model: Model, search: Search) -> Tally:
        follow = Decoder(model, self.mazes[fold], search).follow
        sentences = [
            list(follow(tuple(row["path"][0]), [row["parsed"]]).state) == row["path"][-1]
            for row in self.rows
            if row["map"] == fold
        ]
        paragraphs = [
            list(follow(tuple(row["path"][0]), self.told.get(row["id"], ())).state[:2])
            == row["path"][-1][:2]
            for row in self.paragraphs
            if row["map"] == fold
        ]
        return {
            "sentences": (sum(sentences), len(sentences)),
            "paragraphs": (sum(paragraphs), len(paragraphs)),
        }
