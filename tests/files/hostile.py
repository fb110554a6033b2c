"""Oversized, deeply nested and highly compressed files, each read in a process under caps.

Run as a program, it prints what came of each.
"""

import gzip
import io
import json
import os
import resource
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

import numpy as np
from openpyxl import Workbook

from stormplan.errors import BadInput
from stormplan_cloner import model as clone
from stormplan_desk.record.backup import _unpack
from stormplan_planner.following.alignment.model import Model
from stormplan_recognizer import model as goals
from tests.extractor.test_documents_word import p, table, word
from tests.files.readers import READERS

MEMORY = 1 << 30
"""On top of what the imports take."""
SECONDS = 30
"""Of processor time: five times what the slowest needs."""
MB = 10**6
LAUGHS = "<!DOCTYPE a [<!ENTITY e0 'ha'>{}]><log><trace>&e9;</trace></log>".format(
    "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
).encode()
ALIASES = b"a0: &a0 [x]\n" + b"".join(
    b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 10) for n in range(9)
)


def gzipped(start, filler, megabytes):
    return gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * megabytes


def zipped(parts, method=zipfile.ZIP_DEFLATED, size=None):
    """With `size`, the archive says that its last part has that many bytes."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
        archive.filelist[-1].file_size = size or archive.filelist[-1].file_size
    return file.getvalue()


def workbook(rows="", after="", **options):
    book = Workbook()
    book.active.append(["date", "inflow", "storage", "release"])
    book.save(file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts.pop(name := "xl/worksheets/sheet1.xml").decode()
    parts[name] = sheet.replace("</sheetData>", f"{rows}</sheetData>{after}")
    return zipped(parts, **options)


def pdf(*objects, pages=1):
    """Object 4 is each page's content."""
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources%s>>"
    start = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b"3 0 R " * pages),
        page % b"<</XObject<</X 5 0 R>>>>",
    ]
    numbered = (b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate([*start, *objects], 1))
    return b"%PDF-1.4\n" + b"".join(numbered) + b"trailer<</Root 1 0 R>>"


def stream(content, entries=b""):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(content), content)


def deflated(megabytes):
    packer = zlib.compressobj()
    first, later = (packer.compress(b" " * MB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + later * megabytes


def forms_within_forms():
    form = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    return pdf(stream(b"/X Do"), *(stream(b"/X Do " * 20, form % n) for n in range(6, 16)))


def merged_within_merged():
    inner = p("Close the port.")
    for _ in range(30):
        start, more = (f"<w:tcPr><w:vMerge w:val='{v}'/></w:tcPr>" for v in ("restart", "continue"))
        inner = table(["Navy", start + inner], ["Army", more])
    return word(inner)


def arrays(shape):
    """Return a model of orders whose one array claims a shape, and holds nothing."""
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return zipped({"format.npy": file.getvalue()})


def restore(data):
    with tempfile.TemporaryDirectory() as folder:
        _unpack([data], Path(folder))


LOADERS = READERS | {
    "backup": restore,
    "goals": lambda data: goals.load(data, "f"),
    "clone": lambda data: clone.load(data, "f"),
    "orders": Model.from_bytes,
}
DAYS = b"date,inflow,storage,release\n"
DOCUMENT = "word/document.xml"

CASES = {
    "a large file": ("text", lambda: bytes(101 * MB), "larger than 100 MB"),
    "a long text": ("text", lambda: b"plan " * 1_000_001, "5,000,000 characters"),
    "many lines": ("text", lambda: b"a.\n" * MB, "200,000 paragraphs"),
    "a wide text table": ("text", lambda: (b"a | " * 500 + b"\n") * 2, "100 columns"),
    "long lines": ("text", lambda: b"Agency|x | Action\n" + b"(" * 10**5 + b" | Go.\n", "read"),
    "deep quotes": ("markdown", lambda: b">" * 10**5 + b" Go.", "nested"),
    "many marks": ("markdown", lambda: b"*[a" * MB, "Markdown signs"),
    "deep HTML": ("html", lambda: b"<div>" * 10**5 + b"Go.", "nested"),
    "many tags": ("html", lambda: b"<b>" * 5 * MB, "tags and attributes"),
    "wide spans": (
        "html",
        lambda: b"<table><tr><td>a<td>b" + b"<tr><td colspan=99>a" * 11_000,
        "1,000,000 cells",
    ),
    "a packed DOCX": ("text", lambda: zipped({DOCUMENT: " " * 101 * MB}), "unpacks to more"),
    "a DOCX that lies": ("text", lambda: zipped({DOCUMENT: " " * 50 * MB}, size=9), "damaged"),
    "a DOCX in bzip2": ("text", lambda: zipped({DOCUMENT: "<a/>"}, zipfile.ZIP_BZIP2), "damaged"),
    "a DOCX of many tags": ("text", lambda: word("<w:r/>" * 5 * MB), "tags and attributes"),
    "a DOCX of many paragraphs": ("text", lambda: word("<w:p/>" * 250_000), "paragraphs"),
    "a DOCX of many parts": ("text", lambda: zipped(dict.fromkeys(map(str, range(20_001)), "")),
                             "20,000 parts"),
    "a deep DOCX": ("text", lambda: word("<w:sdt>" * 10**4 + "</w:sdt>" * 10**4), "nested"),
    "entities in a DOCX": ("text", lambda: zipped({DOCUMENT: LAUGHS}), "entities"),
    "cells that multiply": ("text", merged_within_merged, "5,000,000 characters"),
    "a packed PDF": ("text", lambda: pdf(stream(deflated(3000), b"/Filter/FlateDecode")), "memory"),
    "forms that multiply": ("text", forms_within_forms, "memory or time"),
    "many pages": ("text", lambda: pdf(stream(b""), pages=2001), "2,000 pages"),
    "a packed CSV": ("days", lambda: gzipped(DAYS, b" ", 2000), "more than 200 MB"),
    "many rows": ("days", lambda: DAYS + b"1\n" * 3 * MB, "2,000,000 rows"),
    "a long row": ("days", lambda: DAYS + b"," * 50 * MB, "1,000,000 characters"),
    "many columns": ("days", lambda: b"a," * 10**5, "16,384 columns"),
    "many cells": ("gauges", lambda: b"time" + b"".join(b",%d" % n for n in range(16_000))
                   + b"\n1" * 10**5, "10,000,000 cells"),
    "a packed XLSX": ("days", lambda: workbook(size=201 * MB), "unpacks to more"),
    "an XLSX of one long row": ("days", lambda: workbook(f"<row>{'<c/>' * 2 * MB}</row>"), "tags"),
    "a far row": ("days", lambda: workbook('<row r="4000000000"><c><v>1</v></c></row>'), "cells"),
    "far columns": ("days", lambda: workbook('<row><c r="XFD2"/></row>' * 10**4), "cells"),
    "one merged sheet": ("days", lambda: workbook(after='<mergeCells><mergeCell ref="A2:XFD1048576"'
                         "/></mergeCells>"), "no rows"),
    "a packed XES": ("log", lambda: gzipped(b"<log>", b" ", 2000), "more than 200 MB"),
    "one long trace": ("log", lambda: gzipped(b"<log><trace>", b"<event/>", 40), "tags"),
    "a deep XES": ("log", lambda: b"<log>" * 10**5, "nested"),
    "entities in a log": ("log", lambda: LAUGHS, "entities"),
    "entities in a net": ("net", lambda: LAUGHS.decode().encode("utf-16"), "entities"),
    "entities in an alert": ("alert", lambda: LAUGHS, "entities"),
    "a large alert": ("alert", lambda: bytes(11 * MB), "10 MB"),
    "a packed track": ("track", lambda: gzipped(b"", b" ", 2000), "more than 200 MB"),
    "a track of many lines": ("track", lambda: b"66666 1\n" * 3 * MB, "2,000,000 lines"),
    "deep JSON": ("messages", lambda: b'{"a":' * 10**5, "nested"),
    "long JSON": ("messages", lambda: gzipped(b"[", b"[],", 2000), "32 MB in one piece"),
    "packed JSON Lines": ("messages", lambda: gzipped(b'{"text": "a"}\n', b" " * 999 + b"\n", 250),
                          "100 times its size"),
    "aliases in a review": ("review", lambda: ALIASES, "aliases"),
    "aliases in a situation": ("situation", lambda: ALIASES, "aliases"),
    "deep YAML": ("situation", lambda: b"[" * 10**5, "nest"),
    "long YAML": ("review", lambda: b"- a\n" * 1_100_000, "1,000,000 keys and values"),
    "deep PDDL": ("pddl", lambda: b"(" * 10**5, "nested deeper than 100"),
    "long PDDL": ("pddl", lambda: b"a " * 11 * MB, "20,000,000 characters"),
    "a deep trigger": ("trigger", lambda: b"(winds of 50 mph or " * 2000, "read"),
    "a packed backup": ("backup", lambda: gzipped(b"SQLite format 3\0alembic_version", b"\0", 300),
                        "200 times its size"),
    "a packed goal model": ("goals", lambda: gzipped(b"", b" ", 2000), "more than 200 MB"),
    "a deep goal model": ("goals", lambda: b'{"a":' * 10**5, "not a goal model"),
    "a deep clone": ("clone", lambda: b'{"a":' * 10**5, "not a clone"),
    "a packed model of orders": ("orders", lambda: zipped({"a": ""}, size=201 * MB), "200 MB"),
    "an array that lies": ("orders", lambda: arrays((10**6, 10**6)), "not a model"),
}  # fmt: skip


def outcome(kind, make):
    data = make()
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + MEMORY, resource.RLIM_INFINITY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, resource.RLIM_INFINITY))
    try:
        LOADERS[kind](data)
    except BadInput as error:
        return str(error)
    except Exception as error:
        return f"crashed: {type(error).__name__}"
    return "read"


def main(names):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for name in names or CASES:
        if not (child := os.fork()):
            try:
                print(json.dumps([name, outcome(*CASES[name][:2])]), flush=True)
            finally:
                os._exit(0)
        usage = os.wait4(child, 0)[2]
        seconds = usage.ru_utime + usage.ru_stime
        print(f"{name}: {seconds:.1f} s, {usage.ru_maxrss >> 10} MB", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
