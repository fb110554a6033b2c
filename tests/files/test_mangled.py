"""Whatever is done to a file, its reader gives a result or one line that says why not."""

import random
import re

import pytest

from stormplan.errors import BadInput
from tests.files.readers import READERS, SAMPLES

STRAYS = [
    *"\n\t \0\"',;:|()[]{}<>&*#-.09éⅣ²①级。",
    *("", "1e999", "nan", "-1", "9" * 30, "9" * 5000, "0001-01-01", "9999-12-31", "\\ud800"),
]


def mangled(text, dice):
    parts = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(dice.randint(1, 4)):
        at, other = dice.randrange(len(parts)), dice.choice(parts)
        parts[at] = dice.choice(["", other, parts[at] + dice.choice(STRAYS), dice.choice(STRAYS)])
    return "".join(parts).encode()


@pytest.mark.parametrize(("kind", "sample"), SAMPLES, ids=[kind for kind, _ in SAMPLES])
def test_a_mangled_file_is_read_or_refused_in_one_line(kind, sample):
    assert READERS[kind](sample.encode())
    dice = random.Random(7)
    for _ in range(150):
        data = mangled(sample, dice)
        try:
            READERS[kind](data)
        except BadInput as error:
            assert "\n" not in str(error), data
