"""Finding and reading the files that the commands are given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stormplan.cli import file_name, read_file
from stormplan.client import Client
from stormplan.errors import BadInput
from stormplan.model.advice import GRADES, Exemplar, Grade, Kind, Retelling, duties_of
from stormplan.model.language import lexicon
from stormplan.model.situation import Declaration, Fact, Situation
from stormplan.tables import read_table

SUFFIXES = (".txt", ".md", ".text", ".docx", ".pdf", ".doc", ".wps", ".rtf", ".html", ".htm")
"""Of the reports in a folder. One that cannot be read is refused, not passed over."""
MAX_BYTES = 20 << 20


def text_of(sp: Client, path: Path) -> str:
    return sp.extractor.text(read_file(path, MAX_BYTES), _name(path))


def retellings(sp: Client, paths: Sequence[Path]) -> list[Retelling]:
    return [Retelling(name=_name(path), text=text_of(sp, path)) for path in _files(paths)]


def graded(sp: Client, table: Path) -> list[Retelling]:
    """Read a table of grades, whose files are named from the table's own folder."""
    aliases = {"file": ("filename", "name", "文件"), "grade": ("等级", "评级")}
    rows = read_table(read_file(table), str(table), ("file", "grade"), aliases=aliases)
    names: dict[str, Grade] = {lexicon("zh", "advice")["words"][one]: one for one in GRADES}
    names |= {one: one for one in GRADES}
    found = []
    for at, (file, grade) in enumerate(
        zip(rows.columns["file"], rows.columns["grade"], strict=True)
    ):
        if grade.lower() not in names:
            raise rows.error(at, "grade", f"is not one of {', '.join(GRADES)}")
        (retelling,) = retellings(sp, [table.parent / file])[:1]
        found.append(replace(retelling, grade=names[grade.lower()]))
    return found


def exemplar(
    sp: Client,
    path: Path,
    kind: Kind | None,
    agency: str | None,
    level: str | None,
    hazard: str | None,
    holds: Sequence[str],
) -> Exemplar:
    if agency is None and not (level or hazard or holds):
        return Exemplar(name=_name(path), text=text_of(sp, path), kind=kind)
    review = sp.compiler.open_review(read_file(path), file_name(path))
    situation = Situation(
        declarations=(Declaration(level=level, hazard=hazard),),
        facts=tuple(Fact(condition=condition) for condition in holds),
    )
    try:
        task = sp.compiler.compile(review, situation)
        return duties_of(task, agency or "")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def _name(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        # Word leaves a file that starts with ~$ beside one that is open.
        found = [
            file
            for file in path.iterdir()
            if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))
        ]
        if not found:
            raise BadInput(f"{path}: this folder has no {', '.join(SUFFIXES)} file")
        yield from sorted(found, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(9), f.name))
