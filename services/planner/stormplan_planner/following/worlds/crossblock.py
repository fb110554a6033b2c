"""Crossblock walkthroughs (Branavan et al. 2009)."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from stormplan_planner.following.alignment.decoding import Decoder, Search
from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.training import Training
from stormplan_planner.following.alignment.world import Demonstration, Graph, Node, Sentence
from stormplan_planner.following.worlds.benchmark import Row, Tally, read_rows

Cells = frozenset[tuple[int, int]]
Board = tuple[Cells, int | None]
"""The filled cells, and how many moves are left if that is known."""
AXES = "row", "column"
ENDS = ("top", "bottom"), ("left", "right")


class Move(NamedTuple):
    type: str
    axis: int
    cells: Cells


class Puzzle:
    def __init__(self, row: Row) -> None:
        self.k = row["k"]
        self.cells = frozenset(
            (r, c) for r, line in enumerate(row["board"]) for c, x in enumerate(line) if x == "#"
        )
        self.solution = [self._move(action, row["moves"]) for action in row["actions"]]
        pieces = re.split(
            r",| then |(?:(?<=row)|(?<=column)|(?<=rows)|(?<=columns)) and ", row["text"]
        )
        self.sentences = [_parse(piece) for piece in pieces if re.search(r"\w", piece)]

    def actions(self, board: Board) -> list[Move]:
        moves = []
        for axis in (0, 1) if board[1] != 0 else ():
            lines: dict[int, list[tuple[int, int]]] = {}
            for cell in sorted(board[0]):
                lines.setdefault(cell[axis], []).append(cell)
            whole = [frozenset(line) for line in lines.values() if len(line) == self.k]
            moves += [Move("full", axis, cells) for cells in whole]
            if len(whole) > 1:
                moves.append(Move("multi", axis, frozenset().union(*whole)))
            moves += [
                Move("partial", axis, frozenset(line[at : at + self.k]))
                for line in lines.values()
                if len(line) > self.k
                for at in range(len(line) - self.k + 1)
            ]
        return moves

    def apply(self, board: Board, move: Move) -> Board:
        return board[0] - move.cells, board[1] and board[1] - 1

    def is_goal(self, board: Board) -> bool:
        return not board[0] and not board[1]

    def graph(self, board: Board, move: Move) -> Graph:
        left = board[0] - move.cells
        rows, columns = (Counter(cell[axis] for cell in left) for axis in (0, 1))
        stranded = any(rows[r] < self.k and columns[c] < self.k for r, c in left)
        nodes = [Node((move.type, AXES[move.axis], *["strands a cell"] * stranded))]
        lines = {cell[move.axis] for cell in move.cells}
        nodes.append(Node((f"lines={min(len(lines), 5)}",)))
        if len(lines) == 1:
            across = sorted({cell[move.axis] for cell in board[0]})
            along = sorted(cell for cell in board[0] if cell[move.axis] in lines)
            place = (across.index(min(lines)) + 0.5) / len(across)
            where = "middle" if place == 0.5 else ENDS[move.axis][place > 0.5]
            labels = [where, *["outermost"] * (min(lines) in (across[0], across[-1]))]
            if move.type == "partial":
                ends = zip(ENDS[1 - move.axis], (along[0], along[-1]), strict=True)
                labels += [end for end, cell in ends if cell in move.cells] or ["inside"]
            nodes.append(Node(tuple(labels)))
        return tuple(nodes)

    def _move(self, action: Row, strokes: list[Row]) -> Move:
        cells = [tuple(cell) for _ in action["indices"] for cell in strokes.pop(0)["cells"]]
        return Move(action["type"], AXES.index(action["axis"]), frozenset(cells))

    def is_playable(self) -> bool:
        """Whether the actions on offer can make the solution, which for a few they cannot."""
        board: Board = self.cells, None
        with suppress(ValueError):
            for move in self.solution:
                self.actions(board).index(move)
                board = self.apply(board, move)
        return not board[0]


def _parse(clause: str) -> Sentence:
    words = re.findall("[a-z]+", clause.lower())
    return (("<clause>", *words, *map(" ".join, pairwise(words))),)


class Crossblock:
    training = Training(rounds=2, iterations=30, penalty=0.3)
    search = Search(beam=20, gap=1, shares=False, local=0.5)

    def __init__(self, folder: Path) -> None:
        self.puzzles = {row["id"]: Puzzle(row) for row in read_rows(folder / "puzzles.jsonl")}
        self.folds = read_rows(folder / "splits.jsonl")

    def demonstrations(self, fold: Row | None) -> Iterator[Demonstration]:
        for puzzle in map(self.puzzles.__getitem__, fold["train"] if fold else self.puzzles):
            if puzzle.is_playable():
                yield Demonstration(puzzle, (puzzle.cells, None), puzzle.sentences, puzzle.solution)

    def test(self, fold: Row, model: Model, search: Search) -> Tally:
        right: Counter[str] = Counter()
        for puzzle in map(self.puzzles.__getitem__, fold["test"]):
            for name, length in ("length given", len(puzzle.solution)), ("length free", None):
                decoder = Decoder(model, puzzle, search)
                route = decoder.follow((puzzle.cells, length), puzzle.sentences)
                right[f"exact, {name}"] += list(route.plan) == puzzle.solution
                right[f"cleared, {name}"] += not route.state[0]
        return {name: (count, len(fold["test"])) for name, count in right.items()}
