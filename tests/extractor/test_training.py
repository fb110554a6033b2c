import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from stormplan.errors import BadInput
from stormplan.model.review import Review
from stormplan_extractor.tagging.runtime import SHIPPED, Model
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training import corpora, store
from stormplan_extractor.training.reviews import corrections, learn
from stormplan_extractor.training.variation import chained, varied

BODIES = [
    "Sheriff",
    "Mayor",
    "Harbour Master",
    "Fire Chief",
    "Engineer",
    "Clerk",
    "Warden",
    "Pilot",
]
WORK = ["close the bridge", "open the depot", "inspect the pumps"]


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    """Torch's threads spin while they wait, which is very slow beside other tests."""
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def examples():
    return corpora.labelled(None)


@pytest.fixture(scope="module")
def reading(local):
    text = "\n\n".join(f"The {body} should {work}." for body in BODIES for work in WORK)
    return local.extractor.read(text.encode(), "plan.txt")


def verbs(examples):
    return sorted(e.text[f.predicate.start : f.predicate.end] for e in examples for f in e.frames)


def test_varying_and_chaining_keep_every_verb_under_its_mark(examples):
    chance = random.Random(0)
    assert verbs(chained(varied(examples[::10], chance), 5, chance)) == verbs(examples[::10])


def test_the_marked_paragraphs_are_found_in_plans_that_have_no_key(shared, examples):
    assert len(corpora.labelled(shared / "data")) > len(examples) + 1000
    marked = "".join(path.read_text("utf-8") for path in corpora.LABELS.glob("marked-*"))
    assert not any(name in marked for name in ("guangdong", "hainan", "gujarat", "uscg"))


def test_torch_resumes_from_the_shipped_int8_files():
    text = ["市水务局巡查堤防，并向市防办报告水情。"]
    resumed, shipped = Tagger(*store.load(SHIPPED)), Model().tagger
    ours, theirs = (tagger.tag(text, "duties")[0].frames for tagger in (resumed, shipped))
    assert [frame[:2] for frame in ours] == [frame[:2] for frame in theirs] != []


def test_a_correction_in_other_words_than_the_clauses_teaches_nothing(reading):
    review = Review(reading=reading, edited=(replace(reading.duties[0], action="shut"),))
    assert [example for _, example in corrections(review)] == [None]


def test_too_few_corrections_are_refused(reading, tmp_path):
    with pytest.raises(BadInput, match="at least"):
        learn(
            [Review(reading=reading, deleted=(reading.duties[0].id,))], SHIPPED, tmp_path, 1, 1e-4
        )


@pytest.mark.slow
@pytest.mark.parametrize("rate", [0, 2e-4])
def test_a_model_is_written_only_if_it_learnt_the_offices_way(
    reading, examples, tmp_path, monkeypatch, rate
):
    monkeypatch.setattr("stormplan_extractor.training.reviews.TOLERANCE", 0.2)
    monkeypatch.setattr(corpora, "labelled", lambda data: examples[::8])
    advice = tuple(replace(duty, modality="may") for duty in reading.duties)
    out = tmp_path / "model"
    lesson = learn([Review(reading=reading, edited=advice)], SHIPPED, out, 12 if rate else 1, rate)
    assert lesson.kept == out.exists() == bool(rate), lesson
    if rate:
        old, new = Model(), Model(out)
        assert new.version != old.version
        assert np.allclose(new.embed(["flood"]), old.embed(["flood"]), atol=0.01)
