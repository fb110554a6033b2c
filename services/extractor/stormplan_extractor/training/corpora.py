"""Training and test examples: public corpora and our labelled plan sentences, in characters."""

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from stormplan.model.language import language_of
from stormplan_extractor.tagging.scheme import ARGUMENTS, Frame, Mark, Task
from stormplan_extractor.training import notation, trees

AUXILIARIES = ("be.03", "have.01", "do.01", "get.03", "go.04", "have.02")
LABELS = Path(__file__).with_name("labels")
PROSE = ("qanom", "silver_imojie")
CHINESE_TREES = ("gsdsimp", "pud", "cfl", "hk")


class Example(NamedTuple):
    text: str
    task: Task
    frames: Sequence[Frame]


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def from_tokens(tokens: Sequence[str], frames: Sequence[Frame], space: str = " ") -> Example:
    starts = [0]
    for token in tokens:
        starts.append(starts[-1] + len(token) + len(space))

    def placed(mark: Mark) -> Mark:
        return Mark(mark.label, starts[mark.start], starts[mark.end] - len(space))

    moved = [Frame(placed(f.predicate), tuple(map(placed, f.arguments))) for f in frames]
    return Example(space.join(tokens), "roles", moved)


def propbank(path: Path, tree_path: Path | None = None) -> Iterator[Example]:
    """Yield PropBank's frames, with the appositions of the same sentences' trees."""
    parsed = dict(trees.sentences(tree_path)) if tree_path else {}
    for record in records(path):
        frames = []
        for frame in record["frames"]:
            marks = tuple(Mark(a["role"], a["start"], a["end"]) for a in frame["args"])
            kind = "verb" if frame["pos"].startswith("V") else "noun"
            if frame["sense"] in AUXILIARIES and not marks:
                kind = "auxiliary"
            frames.append(Frame(Mark(kind, *frame["predicate"]), marks))
        words = parsed.get(record["id"], [])
        if [word.form for word in words] == record["tokens"]:
            frames += trees.appositions(words)
        yield from_tokens(record["tokens"], frames)


def grammar(data: Path) -> Iterator[Example]:
    """Yield PropBank's main clauses in the labelling guide's terms, to teach the duty head syntax.

    Their predicates are of the kind `verb`, which says nothing of whether they are duties.
    """
    for record in records(data / "extraction" / "train" / "propbank_ewt.jsonl.gz"):
        frames = [frame for raw in record["frames"] if (frame := _clause(raw))]
        if frames and 5 < len(record["tokens"]) < 40:
            yield from_tokens(record["tokens"], frames)._replace(task="duties")


def _clause(raw: dict[str, Any]) -> Frame | None:
    verb = Mark("verb", *raw["predicate"])
    marks = [Mark(a["role"], a["start"], a["end"]) for a in raw["args"]]
    roles = {mark.label: mark for mark in marks}
    before = [mark for mark in marks if mark.end <= verb.start and mark.label[3:].isdigit()]
    plain = {"ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-MOD", "ARGM-NEG", "ARGM-TMP"}
    if not raw["pos"].startswith("V") or raw["sense"].startswith(("be.", "have.", "say.")):
        return None
    if "ARG1" not in roles or len(before) > 1 or roles.keys() - plain - {"ARGM-LOC", "ARGM-DIR"}:
        return None
    passive = raw["pos"] == "VBN" and roles["ARG1"] in before
    if passive and ("ARG0" in roles or roles["ARG1"].end == verb.start):
        return None
    if not passive and "ARGM-MOD" not in roles:
        return None
    found = [mark._replace(label="object" if passive else "actor") for mark in before]
    for label, start, end in marks:
        if label == "ARGM-TMP" and end - start > 1:
            found.append(Mark("time", start, end))
        elif start >= verb.end and label not in ("ARGM-TMP", "ARGM-NEG"):
            joins = found and found[-1].label == "object" and found[-1].end == start
            found.append(Mark("object", found.pop().start if joins else start, end))
    return Frame(verb, tuple(found))


def chinese(path: Path) -> Iterator[Example]:
    for _, words in trees.sentences(path):
        yield from_tokens([word.form for word in words], trees.chinese_frames(words), "")


def general(data: Path) -> list[Example]:
    """Return the examples of semantic roles in `data/extraction/train`."""
    folder = data / "extraction" / "train"
    english = propbank(folder / "propbank_ewt.jsonl.gz", folder / "ud_en_ewt.conllu.gz")
    found = [example for example in english if example.frames or len(example.text) % 4 == 0]
    for name in CHINESE_TREES:
        found += chinese(folder / f"ud_zh_{name}.conllu.gz")
    return list({example.text: example for example in found}.values())


def plain_texts(data: Path) -> list[str]:
    """Return unlabelled prose and messages, which only show which word pieces are common."""
    folder = data / "extraction" / "train"
    prose = [r for name in PROSE for r in records(folder / f"{name}.jsonl.gz")]
    files = sorted((data / "feeds" / "messages").glob("*.jsonl.gz"))
    messages = [record["text"] for file in files for record in records(file)[::8]]
    return [" ".join(record["tokens"]) for record in prose] + messages


def labelled(data: Path | None) -> list[Example]:
    """Return our own sentences and, given the data folder, the marked parts of its plans."""
    found = []
    for path in sorted(LABELS.glob("written-*.txt")):
        for _, text, lines in notation.paragraphs(path.read_text("utf-8")):
            found.append(Example(text, "duties", notation.frames(text, lines)))
    for path in sorted(LABELS.glob("marked-*.jsonl")) if data else ():
        for line in path.read_text("utf-8").splitlines():
            row = json.loads(line)
            text = flat_text(Path(str(data), "plans", row["document"]))[row["start"] : row["end"]]
            if zlib.crc32(text.encode()) != row["crc"]:
                raise ValueError(
                    f"{path.name}: {row['document']} is not the text that was labelled"
                )
            marked = [[Mark(*mark) for mark in frame] for frame in row["frames"]]
            found.append(Example(text, "duties", [Frame(m[0], tuple(m[1:])) for m in marked]))
    return list({example.text: example for example in found}.values())


@cache
def flat_text(document: Path) -> str:
    """Return the text that offsets count in: one space between words, and none in Chinese."""
    if document.suffix == ".pdf":
        import pypdfium2

        pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(document)]
        text = "\n".join(pages).replace("\ufffe", "")
    else:
        text = document.read_text("utf-8")
    return ("" if language_of(text) == "zh" else " ").join(text.split())


def held_back(example: Example, one_in: int = 16) -> bool:
    """Choose by the text alone, so that an example never changes sides between runs."""
    return zlib.crc32(example.text.encode()) % one_in == 0


def known(example: Example) -> Example:
    """Drop the few arguments whose role the tagger does not have."""
    roles = ARGUMENTS[example.task].labels
    frames = [
        frame._replace(arguments=tuple(mark for mark in frame.arguments if mark.label in roles))
        for frame in example.frames
    ]
    return example._replace(frames=frames)
