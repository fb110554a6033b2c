"""What the service puts in a backup: its ledger, its feeds file and the secrets that it made."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from stormplan.errors import BadInput
from stormplan.folder import write_private
from stormplan.model.deployment import Parcel
from stormplan.text import decode
from stormplan_ingest.ledger import Ledger

LEDGER, FEEDS, KEY = "ledger.db", "feeds.toml", "pseudonym-key"
_SECRET = re.compile(rf"{KEY}|webhook-[^/\0]+")
_PIECE = 1 << 20


def pack(root: Path, feeds: Path, ledger: Ledger) -> Iterator[Parcel]:
    for path in sorted((root / "secrets").glob("*")):
        if _SECRET.fullmatch(path.name):
            yield Parcel(path.name, path.read_bytes())
    if feeds.is_file():
        yield Parcel(FEEDS, feeds.read_bytes())
    with TemporaryDirectory() as folder:
        ledger.copy_to(copy := Path(folder, LEDGER))
        with copy.open("rb") as file:
            while data := file.read(_PIECE):
                yield Parcel(LEDGER, data, needs_bus=True)


def unpack(parcels: Iterable[Parcel], root: Path, ledger: Ledger) -> list[str]:
    """Put the files back, and return the posts that were deleted after the backup was taken.

    A feeds file or a webhook's token that is here already is newer than the backup's, and stays.
    """
    with TemporaryDirectory() as name:
        folder = Path(name)
        for parcel in parcels:
            if parcel.name not in (LEDGER, FEEDS) and not _SECRET.fullmatch(parcel.name):
                raise BadInput(f"the ingest service keeps no file named {parcel.name[:100]!r}")
            with (folder / parcel.name).open("ab") as file:
                file.write(parcel.data)
        files = {path.name: path for path in folder.iterdir()}
        copy, feeds = files.pop(LEDGER, None), files.pop(FEEDS, None)
        for name, path in files.items():
            if name == KEY or not (root / "secrets" / name).exists():
                write_private(root / "secrets" / name, path.read_text(encoding="utf-8"))
        deleted = ledger.replace_with(copy) if copy else []
        # Last, since it starts the sources.
        if feeds and not (root / FEEDS).exists():
            write_private(root / FEEDS, decode(feeds.read_bytes(), FEEDS))
        return deleted
