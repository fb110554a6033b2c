"""Backups. One is a gzipped SQLite database, whichever database it was taken from."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict, Unavailable
from stormplan_desk.record import audit, feed, outbox, outside
from stormplan_desk.record.database import Database, Write, metadata

CHUNK_BYTES = 1 << 20
ROWS = 100
"""Copied at once. A server keeps the memory that the largest batch took."""
MAX_BYTES = 50 << 30
MAX_RATIO = 200
"""Of what is unpacked to what was packed, past the first 100 MB."""
_GATHERED = (outside.parcels, outbox.backlog)
_MAGIC = b"SQLite format 3\0"


def take(record: Database, gather: Callable[[Write], None]) -> Iterator[bytes]:
    """Yield a backup: what `gather` puts in, and then the record as it stands at one moment.

    Writers are not held up.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "record.db")
        with closing(Database(path)) as copy, copy.write("") as write:
            gather(write)
            with record.read() as db:
                _copy(db, write.db, [table for table in _tables() if table not in _GATHERED])
        packer = zlib.compressobj(1, wbits=31)
        with path.open("rb") as file:
            while data := file.read(CHUNK_BYTES):
                yield packer.compress(data)
        yield packer.flush()


def restore(
    record: Database, chunks: Iterable[bytes], by: str, resume: Callable[[Write], None]
) -> dict[str, int]:
    """Fill an empty record, all or nothing; `resume` queues again the work that was in flight."""
    with TemporaryDirectory() as folder:
        path = _unpack(chunks, Path(folder))
        with closing(Database(path)) as copy, copy.read() as db, record.write(by) as write:
            for table in _tables():
                if write.db.scalar(sa.select(sa.exists().select_from(table))):
                    raise Conflict(
                        f"the record is not empty, for it has {table.name}; restore into a new "
                        "data folder or database, before any source or person uses it"
                    )
            rows = _copy(db, write.db, _tables())
            feed.restart(write)
            resume(write)
            audit.log(write, "restored", "the record", details=rows)
    return rows


def _tables() -> list[sa.Table]:
    """Leave out what only tells of the running deployment."""
    lasting = (table for table in metadata.sorted_tables if not table.info.get("passing"))
    return [table for table in lasting if table is not feed.notices]


def _copy(source: sa.Connection, target: sa.Connection, tables: list[sa.Table]) -> dict[str, int]:
    counts = {}
    for table in tables:
        counts[table.name] = 0
        query = table.select().execution_options(yield_per=1 if table.info.get("large") else ROWS)
        for rows in source.execute(query).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            counts[table.name] += len(rows)
    return counts


def _unpack(chunks: Iterable[bytes], folder: Path) -> Path:
    packed, path = folder / "record.gz", folder / "record.db"
    try:
        with packed.open("wb") as file:
            file.writelines(chunks)
        with gzip.open(packed) as source, path.open("wb") as file:
            data = source.read(CHUNK_BYTES)
            if not data.startswith(_MAGIC) or b"alembic_version" not in data:
                raise BadInput("is not a stormplan backup")
            while data:
                if file.write(data) and file.tell() > MAX_BYTES:
                    raise BadInput(f"holds more than the limit of {MAX_BYTES >> 30} GB")
                if file.tell() > max(10**8, MAX_RATIO * packed.stat().st_size):
                    raise BadInput(f"unpacks to over {MAX_RATIO} times its size; it is no backup")
                data = source.read(CHUNK_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput("is not a stormplan backup, or is damaged or cut short") from error
    except OSError as error:
        raise Unavailable(f"the backup cannot be unpacked in {folder.parent}: {error}") from error
    return path
