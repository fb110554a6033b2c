"""Gzip and zip files, unpacked no further than a limit."""

import gzip
import io
import zipfile
import zlib

from stormplan.errors import BadInput

MAX_BYTES = 200_000_000
"""Of a file, and of what is unpacked from it."""
MAX_MEMBERS = 20_000
GZIP, ZIP = b"\x1f\x8b", b"PK\3\4"
OLE = b"\xd0\xcf\x11\xe0"
"""Opens Office's files from before 2007, WPS's own, and any that has a password."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def gunzipped(data: bytes, name: str, limit: int = MAX_BYTES) -> bytes:
    """Return the file's content, whether or not it is gzipped."""
    if data.startswith(GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except _DAMAGE:
            raise _damaged(name) from None
    if len(data) > limit:
        raise BadInput(f"{name}: holds more than {limit // 10**6} MB; split it")
    return data


class Archive:
    """A zip file, such as a Word document or a workbook."""

    def __init__(self, data: bytes, name: str, limit: int = MAX_BYTES) -> None:
        self.name, self._limit, self._left = name, limit, limit
        if data.count(b"PK\1\2") > MAX_MEMBERS:
            raise BadInput(f"{name}: holds more than {MAX_MEMBERS:,} parts; split it")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise _damaged(name) from None
        self.parts = {member.filename: member for member in self._zip.infolist()}

    def read(self, part: str) -> bytes:
        """Return a part. All that is read counts towards the limit."""
        member = self.parts[part]
        if member.file_size > self._left:
            raise BadInput(f"{self.name}: unpacks to more than {self._limit // 10**6} MB; split it")
        self._left -= member.file_size
        # Office writes no other method, and zipfile unpacks the others without a bound.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _damaged(self.name)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE:
            raise _damaged(self.name) from None


def _damaged(name: str) -> BadInput:
    return BadInput(f"{name}: the file is damaged or cut short; save or fetch it again")
