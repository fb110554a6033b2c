import itertools

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.errors import BadInput
from stormplan_extractor.tagging.crf import Crf
from stormplan_extractor.tagging.graphs import graphs, read_weights
from stormplan_extractor.tagging.runtime import SHIPPED, Model
from stormplan_extractor.tagging.scheme import Layer, Mark

LAYER = Layer("test", ("a", "b"))


@pytest.fixture(scope="module")
def model():
    return Model()


def paths(emissions, transitions, length, bound):
    for tags in itertools.product(range(LAYER.size), repeat=length):
        steps = list(itertools.pairwise((0, *tags)))
        rules = [LAYER.continuing() if held else LAYER.legal() for held in bound]
        if all(rule[step] for rule, step in zip(rules, steps, strict=False)):
            total = sum(transitions[step] for step in steps)
            yield total + emissions[range(length), tags].sum(), tags


@settings(max_examples=15)
@given(st.integers(0, 10_000))
def test_viterbi_and_the_partition_equal_enumeration(seed):
    chance = np.random.default_rng(seed)
    transitions = chance.normal(size=(5, 5)).astype(np.float32)
    emissions = chance.normal(size=(3, 4, 5)).astype(np.float32)
    lengths = np.array([4, 3, 1])
    bound = (chance.random((3, 4)) < 0.3) & (np.arange(4) > 0)
    crf = Crf(LAYER, transitions)
    tags, _ = crf.viterbi(emissions, lengths, bound)
    partitions = crf.log_partition(emissions, lengths)
    for row, length in enumerate(lengths):
        best = max(paths(emissions[row], transitions, length, bound[row]))
        assert tuple(tags[row, :length]) == best[1]
        free = [score for score, _ in paths(emissions[row], transitions, length, [False] * 4)]
        assert partitions[row] == pytest.approx(np.logaddexp.reduce(free), abs=1e-3)


def test_a_sentence_is_as_certain_alone_as_in_a_batch(model):
    text = "Volunteers have moved three families to higher ground"
    (alone,), (batched, _) = (model.tagger.tag([text] * n, "roles") for n in (1, 2))
    assert alone.frames[0][2:] == pytest.approx(batched.frames[0][2:], abs=1e-9)


def test_neighbouring_spans_of_one_label_stay_apart():
    assert LAYER.marks([1, 2, 1, 0, 3, 4]) == [Mark("a", 0, 2), Mark("a", 2, 3), Mark("b", 4, 6)]


def test_a_long_paragraph_is_read_to_its_end(model):
    text = " ".join(f"The police shall close gate {n} of the harbour." for n in range(120))
    (tagged,) = model.tagger.tag([text], "duties")
    assert [text[f.predicate.start : f.predicate.end].strip() for f in tagged.frames] == [
        "close"
    ] * 120


def test_a_sentence_is_tagged_alike_alone_and_in_a_batch(model):
    texts = [
        "The river burst its banks on Monday.",
        "市水务局巡查堤防，并向市防办报告水情。",
        "Go.",
        "",
    ]
    together = model.tagger.tag(texts, "roles")
    for text, tagged in zip(texts, together, strict=True):
        (alone,) = model.tagger.tag([text], "roles")
        assert [frame[:2] for frame in alone.frames] == [frame[:2] for frame in tagged.frames]


@settings(max_examples=40)
@given(st.lists(st.text(max_size=60), max_size=4))
def test_any_text_gives_spans_inside_it(model, texts):
    for text, tagged in zip(texts, model.tagger.tag(texts, "roles"), strict=True):
        marks = [mark for f in tagged.frames for mark in (f.predicate, *f.arguments)]
        assert all(0 <= mark.start <= mark.end <= len(text) for mark in marks)


def test_the_float16_export_agrees_with_the_int8_model(model):
    half = Model()
    exported = graphs(read_weights(SHIPPED), None)
    half._sessions = {name: onnxruntime.InferenceSession(graph) for name, graph in exported.items()}
    text = ["The Harbour Master shall close the port within six hours."]
    ours, theirs = (one.tagger.tag(text, "duties")[0].frames for one in (model, half))
    assert ours
    assert [frame[:2] for frame in ours] == [frame[:2] for frame in theirs]


def test_cuda_fails_loudly_where_there_is_none():
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this machine has CUDA")
    with pytest.raises(BadInput, match="onnxruntime-gpu"):
        Model(device="cuda")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(BadInput, match="not a model's folder"):
        Model(tmp_path)


def test_the_shipped_model_is_under_45_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 45e6
