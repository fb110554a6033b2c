"""Words, passages, events and the plot comparison, with no model."""

import pytest

from stormplan.model.advice import PlotEvent
from stormplan.model.triple import Triple
from stormplan_advisor import events, faults, passages, plot, words
from stormplan_advisor.faults import Claim


def told(*statements):
    triples = [
        Triple(line=line, subject=subject, predicate=predicate, object=object)
        for line, (subject, predicate, object) in enumerate(statements, 1)
    ]
    return events.events(triples, range(len(triples)))


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("geese", "goose"),
        ("Flew", "fly"),
        ("closing", "close"),
        ("ferries", "ferry"),
        ("need",) * 2,
    ],
)
def test_a_word_is_reduced_to_its_lemma(word, lemma):
    assert words.lemma(word) == lemma


def test_only_unknown_words_are_respelt_and_only_to_the_exemplars():
    text = "a fox atacked the flick at nihgt, xqzzy"
    mended = words.respelt(text, {"attacked", "flock", "night"})
    assert mended == "a fox attacked the flick at night, xqzzy"


def test_chinese_synonyms_have_the_same_terms():
    assert [t.lemma for t in words.terms("已疏散群众")] == [
        t.lemma for t in words.terms("转移居民")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "nils lived on a little farm with his mum and then he caught a elf in his net and the elf "
        "made him very tiny and then a fox came to the lake",
        "尼尔斯住在一个很远很远的农场里然后他用网抓住了一个小精灵后来小精灵把他变得非常非常小",
    ],
)
def test_a_run_on_sentence_is_cut_and_loses_nothing(text):
    parts = passages.passages(text)
    assert len(parts) >= 3
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_text_with_no_joins_is_still_cut_to_what_an_encoder_reads():
    assert max(map(words.length, passages.passages("word " * 2000))) <= passages.LONGEST


def test_wrapped_prose_is_joined_but_a_list_is_not():
    wrapped = "The harbour master closed the port to all inbound\r\ntraffic at noon. All was well."
    assert len(passages.segments(wrapped)) == 2
    assert passages.segments("close the port\nopen shelters") == ["close the port", "open shelters"]


def test_blank_lines_keep_their_numbers():
    assert passages.segments("a\n\nb\n", lines=True) == ["a", "", "b"]


def test_pronouns_are_resolved_by_number_and_role():
    found = told(("Nils", "teased", "the geese"), ("He", "caught", "them"), ("They", "bit", "him"))
    assert [event.entities for event in found[1:]] == [("nil", "goose"), ("goose", "nil")]


def test_a_pronoun_with_no_referent_matches_nothing():
    assert told(("He", "threw", "a coin"))[0].entities == ("coin",)


def test_chinese_pronouns_are_resolved():
    assert told(("小明", "抓住了", "小精灵"), ("他", "放走", "狐狸"))[1].entities == (
        "小明",
        "狐狸",
    )


def test_a_passive_is_turned_round_and_a_particle_kept():
    (event,) = told(("The old coin", "was picked up by", "the stork"))
    assert (event.verb, event.entities) == ("pick up", ("stork", "coin"))


def test_the_now_point_finds_the_event_that_is_out_of_order():
    def event(verb, time, *entities):
        return PlotEvent(verb=verb, time=time, entities=entities)

    exemplar = [
        event("see", 0, "boy", "bird"),
        event("shut", 1, "door"),
        event("throw", 2, "boy", "coin"),
        event("fly", 3, "bird"),
    ]
    retelling = [
        event("close", 0, "door"),
        event("see", 1, "boy", "bird"),
        event("throw", 2, "coin"),
    ]
    assert [(m.match, m.place, m.entities) for m, _ in plot.compare(exemplar, retelling)] == [
        ("exact", "in_order", ("exact", "exact")),
        ("synonym", "early", ("exact",)),
        ("partial", "in_order", ("missing", "exact")),
        ("missing", "absent", ("exact",)),
    ]


EVACUATE = Claim("evacuate 2,000 residents", ["evacuate"], True)
CLOSE = Claim("close the port", ["close"], True, "Within 6 hours the master shall close the port.")
INSPECT = Claim("inspect the sea walls", ["inspect"], True)
FORBID = Claim("Vessels shall not leave the port.", ["leave"], True)
MOVE = Claim("转移2000名居民", ["转移"], True)
PATROL = Claim("巡查海堤", ["巡查"], True)


@pytest.mark.parametrize(
    ("claim", "text", "fault"),
    [
        (EVACUATE, "We evacuated 2,000 residents.", None),
        (EVACUATE, "About two thousand people were evacuated by 14:00 on 3 May.", None),
        (EVACUATE, "We evacuated 2,300 residents in 40 buses.", None),
        (EVACUATE, "We evacuated 2,000 residents with no injuries.", None),
        (EVACUATE, "We did not evacuate the residents.", "denied"),
        (EVACUATE, "we didnt evacuate the residents", "denied"),
        (EVACUATE, "No residents were evacuated.", "denied"),
        (EVACUATE, "The residents have not yet been moved.", "denied"),
        (EVACUATE, "We were unable to evacuate the residents.", "denied"),
        (EVACUATE, "We will evacuate 2,000 residents.", "intended"),
        (EVACUATE, "We will close the port and evacuate the residents.", "intended"),
        (EVACUATE, "We plan to evacuate the residents tomorrow.", "intended"),
        (EVACUATE, "The evacuation of residents was postponed.", "intended"),
        (EVACUATE, "We evacuated 200 residents.", "figure"),
        (EVACUATE, "We evacuated 200, not 2,000, residents.", "figure"),
        (EVACUATE, "We evacuated 200 of the 2,000 residents.", "figure"),
        (EVACUATE, "We evacuated 2,000 residents, not 200.", None),
        (CLOSE, "We did not close the bridge but we closed the port.", None),
        (CLOSE, "We closed the port and will reopen it tomorrow.", None),
        (CLOSE, "No ship was allowed into the port.", None),
        (CLOSE, "We closed the port within 90 minutes.", None),
        (CLOSE, "We closed the port within two days.", "figure"),
        (CLOSE, "We opened the port.", "opposite"),
        (CLOSE, "The master shall close the port.", None),
        (CLOSE, "We shall close the port.", "intended"),
        (INSPECT, "We inspected the sea walls and found no cracks in the walls.", None),
        (FORBID, "No vessels left the port.", None),
        (FORBID, "Two vessels left the port.", "denied"),
        (MOVE, "已将两千名居民转移至安置点。", None),
        (MOVE, "已转移居民0.2万人。", None),
        (MOVE, "尚未转移居民。", "denied"),
        (MOVE, "没有疏散群众。", "denied"),
        (MOVE, "将转移2000名居民。", "intended"),
        (MOVE, "计划于明日转移居民。", "intended"),
        (MOVE, "已按计划转移2000名居民。", None),
        (MOVE, "转移了200人，而不是2000人。", "figure"),
        (PATROL, "巡查了海堤未发现隐患。", None),
        (PATROL, "海堤巡查尚未完成。", "intended"),
        (PATROL, "水闸未巡查，海堤已巡查。", None),
    ],
)
def test_what_is_denied_promised_or_short_is_not_the_duty_done(claim, text, fault):
    assert faults.fault(claim, text, None) == fault
