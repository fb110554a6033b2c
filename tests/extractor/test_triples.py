import json

import numpy as np
import pytest

from stormplan.errors import BadInput
from stormplan_extractor import engine


def test_a_triple_has_its_time_and_place(sp):
    (triple,) = sp.extractor.triples(["", "The storm destroyed two bridges in Cebu on Monday."])
    assert (triple.line, triple.subject, triple.predicate) == (2, "The storm", "destroyed")
    assert triple.object.startswith("two bridges")
    assert (triple.time, triple.negated) == ("on Monday", False)


@pytest.mark.parametrize(
    "text",
    ["The police did not close the road.", "We haven't opened the shelter.", "警察没有关闭道路。"],
)
def test_a_negation_stays_with_its_predicate(local, text):
    assert max(local.extractor.triples([text]), key=lambda triple: triple.start).negated


def test_a_passive_keeps_its_auxiliary_and_preposition(local):
    (triple,) = local.extractor.triples(["The road was blocked by a landslide."])
    assert (triple.subject, triple.predicate, triple.object) == (
        "The road",
        "was blocked by",
        "a landslide",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lines_are_counted_from_one_with_the_empty_ones(cli, tmp_path, encoding):
    file = tmp_path / "lines.txt"
    file.write_bytes("Crews cleared the road.\r\n\r\nRain flooded the town.\r\n".encode(encoding))
    rows = map(json.loads, cli("triples", file, "--lines", "--json").stdout.splitlines())
    assert [(row["line"], row["predicate"]) for row in rows] == [(1, "cleared"), (3, "flooded")]


def test_embeddings_put_like_meanings_together(sp):
    texts = ["evacuate the residents", "move people to safety", "audit the annual budget", ""]
    vectors = sp.extractor.embed(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
    assert len(sp.extractor.embed([])) == 0


def test_a_request_past_the_limit_is_refused(local):
    with pytest.raises(BadInput, match="split it"):
        local.extractor.triples([""] * (engine.MAX_TEXTS + 1))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The town's mayor, Ana Cruz, closed the port.", ("Ana Cruz", "is", "The town's mayor")),
        ("The town's mayor, Ana Cruz, closed the port.", ("Ana Cruz", "closed", "the port")),
        ("The bridge, which was built in 1950, collapsed.", ("The bridge", "collapsed", "")),
        (
            "We counted the houses damaged by the surge.",
            ("the houses", "be damaged by", "the surge"),
        ),
        ("There is a landslide.", ("a landslide", "is", "")),
        ("The dam, officials said, will hold.", ("officials", "said", "The dam will hold")),
    ],
)
def test_a_triple_reads_rightly_on_its_own(local, text, wanted):
    found = local.extractor.triples([text])
    assert wanted in [(triple.subject, triple.predicate, triple.object) for triple in found]


def test_a_whole_statement_ranks_above_a_fragment(local):
    found = local.extractor.triples(["Crews closed the road.", "Waiting to leave."])
    assert max(found, key=lambda triple: triple.confidence).line == 1
