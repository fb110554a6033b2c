"""The advisor through its client, with the real models."""

from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import correlation, mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.errors import BadInput
from stormplan.model.advice import GRADES, Exemplar, Retelling, Segment
from stormplan_advisor import comparison, faults, telling, words
from stormplan_advisor.reference import Reference
from stormplan_advisor.training import corpus, rebuild

STORY = (Path(__file__).parents[2] / "examples" / "nils.txt").read_text("utf-8")
CHINESE = (
    "尼尔斯住在瑞典的一个农场里。他抓住了一个小精灵。小精灵把他变成了拇指大的小人。"
    "夜里狐狸袭击了雁群。大雁们飞到了拉普兰。"
)
RETOLD = [
    "A boy called Nils lived on a Swedish farm.",
    "He was always teasing the geese.",
    "One day he trapped an elf with a net.",
    "The elf offered a gold coin.",
    "Nils refused the offer.",
    "So the elf made Nils as small as a thumb.",
    "A white gander flew off with the wild geese.",
    "Nils held on to its neck.",
    "In the night a fox attacked the flock.",
    "Nils grabbed the fox by its tail.",
    "The old leader thanked Nils.",
    "They flew all the way to Lapland.",
]
DENIED = {
    3: "The elf did not offer a gold coin.",
    4: "Nils did not refuse the offer.",
    8: "In the night the fox never attacked the flock.",
    9: "Nils did not grab the fox by its tail.",
    10: "The old leader did not thank Nils.",
}
UNRELATED = [
    "The committee approved the budget on Tuesday.",
    "Preheat the oven and butter a baking tin.",
    "My brother plays football every weekend.",
    "Interest rates rose by half a point.",
    "I really liked this story and it was good.",
]
DUTIES = {
    "en": (
        [
            "Close the port.",
            "Evacuate 2,000 residents.",
            "Open the shelters.",
            "Inspect the sea walls.",
        ],
        [
            "We shut the port.",
            "We evacuated 2,000 people.",
            "The shelters were opened.",
            "Engineers checked the sea walls.",
        ],
    ),
    "zh": (
        [
            "市海事局关闭港口。",
            "各区政府转移2000名居民。",
            "市民政局开放避难场所。",
            "市水务局巡查海堤。",
        ],
        ["港口已经关闭。", "已疏散群众2000人。", "避难场所全部启用。", "对海堤进行了检查。"],
    ),
}
some = st.lists(st.sampled_from(range(len(RETOLD))), min_size=3, unique=True).map(sorted)
few = settings(max_examples=6)


def marked(sp, *texts, exemplar=STORY, **options):
    joined = [text if isinstance(text, str) else " ".join(text) for text in texts]
    return sp.advisor.advise(exemplar, joined, **options).feedback


def retold(numbers):
    return [RETOLD[at] for at in numbers]


def test_a_paraphrase_is_linked_sentence_by_sentence(sp):
    (feedback,) = marked(sp, RETOLD)
    assert feedback.links == tuple((at, at) for at in range(12))
    assert (feedback.grade, len(feedback.advice), feedback.alert) == ("excellent", 1, False)


def test_the_grade_sets_how_much_is_said_and_nothing_is_said_twice(local):
    feedback = marked(local, RETOLD, RETOLD[:7], RETOLD[:4], RETOLD[:1], "")
    assert [(one.grade, len(set(one.advice)), one.alert) for one in feedback] == [
        ("excellent", 1, False),
        ("good", 3, False),
        ("fair", 5, False),
        ("poor", 7, True),
        ("poor", 7, True),
    ]


def test_a_pupil_gets_hints_that_cite_what_was_left_out(local):
    (feedback,) = marked(local, RETOLD[:4])
    cited = [int(hint.removesuffix(")").split()[-1]) - 1 for hint in feedback.advice[1:]]
    assert len(set(cited)) == 4
    assert set(cited).isdisjoint(feedback.present)
    assert not any(
        line.rstrip(".") in hint for hint in feedback.advice for line in STORY.split(". ")
    )


def test_run_on_misspelt_text_is_understood(local):
    text = (
        "nils lived on a farm and he was allways teasing the gees and then he caught a elf and "
        "the elf made him tiny and then a fox atacked them and then they flew to lapland"
    )
    assert {0, 2, 8, 11} <= set(marked(local, text)[0].present)


def test_one_event_told_far_too_early_is_the_only_one_blamed(local):
    (feedback,) = marked(local, [RETOLD[8], *RETOLD[:8], *RETOLD[9:]])
    assert {f.segment: f.place for f in feedback.findings if f.place != "in_order"} == {8: "early"}


def test_swapped_roles_are_wrong(local):
    (feedback,) = marked(local, [*RETOLD[:8], "At night the flock attacked a fox."])
    assert feedback.findings[8].fault == "roles"
    assert 8 not in feedback.present


def test_a_chinese_story_is_linked_and_advised_in_chinese(local):
    (feedback,) = marked(
        local, "尼尔斯生活在农场。他捉到一个小精灵。晚上狐狸攻击大雁。", exemplar=CHINESE
    )
    assert (feedback.present, feedback.grade) == ((0, 1, 3), "good")
    assert not any(statement.isascii() for statement in feedback.advice)


def test_a_list_of_facts_is_judged_by_entailment(local):
    facts = "The pair won the lottery.\nThe pair met in Ohio.\nThe prize was cashed at Easter."
    marking = local.advisor.advise(
        facts, ["The pair, who met in Ohio, won the lottery."], lines=True
    )
    assert (marking.exemplar.kind, marking.feedback[0].present) == ("facts", (0, 1))


def test_the_papers_method_matches_by_words_alone(local):
    (feedback,) = marked(local, ["Nils refused the offer.", "He turned tiny."], approach="paper")
    assert feedback.present == (4,)


def test_a_result_does_not_depend_on_the_classmates(local):
    alone, among = marked(local, RETOLD[:5])[0], marked(local, RETOLD, RETOLD[:5])[1]
    assert (alone.score, alone.links) == (among.score, among.links)


@pytest.mark.parametrize("assignment", ["retelling", "summary"])
class TestProperties:
    @few
    @given(numbers=some, padding=st.lists(st.sampled_from(UNRELATED), min_size=1), data=st.data())
    def test_padding_never_raises_a_grade(self, local, assignment, numbers, padding, data):
        text, at = retold(numbers), data.draw(st.integers(0, len(numbers)))
        keywords = "Nils farm Sweden geese elf net coin thumb gander neck fox flock tail Lapland."
        padded = text[:at] + padding + text[at:], text * 3, [*text, keywords]
        plain, *others = marked(local, text, *padded, assignment=assignment)
        assert all(GRADES.index(one.grade) <= GRADES.index(plain.grade) for one in others)
        assert all(one.score <= plain.score for one in others)

    @few
    @given(numbers=some, data=st.data())
    def test_deleting_an_event_lowers_the_score(self, local, assignment, numbers, data):
        gone = data.draw(st.sampled_from(numbers))
        texts = retold(numbers), retold(at for at in numbers if at != gone)
        whole, less = marked(local, *texts, assignment=assignment)
        assert less.score < whole.score

    @few
    @given(numbers=some, denied=st.sampled_from(sorted(DENIED)))
    def test_negating_an_event_lowers_the_score(self, local, assignment, numbers, denied):
        numbers = sorted({*numbers, denied})
        negated = [DENIED[at] if at == denied else RETOLD[at] for at in numbers]
        true, false = marked(local, retold(numbers), negated, assignment=assignment)
        assert false.score < true.score
        assert denied not in false.present

    @few
    @given(numbers=some.flatmap(st.permutations).filter(lambda order: order != sorted(order)))
    def test_shuffling_lowers_the_score(self, local, assignment, numbers):
        texts = retold(sorted(numbers)), retold(numbers)
        ordered, shuffled = marked(local, *texts, assignment=assignment)
        assert shuffled.score < ordered.score


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_agency_is_told_each_duty_that_it_left_out(local, language):
    duties, report = DUTIES[language]
    texts = [report, *(report[:at] + report[at + 1 :] for at in range(4))]
    full, *lacking = marked(local, *texts, exemplar="\n".join(duties))
    assert (full.grade, full.score) == ("excellent", 1)
    for at, feedback in enumerate(lacking):
        assert set(feedback.present) == {0, 1, 2, 3} - {at}
        assert duties[at][:-1] in feedback.advice[1]


def test_a_promise_counts_once_the_report_says_that_it_was_kept(local):
    promise, exemplar = "We will close the port.", "\n".join(DUTIES["en"][0])
    texts = promise, [promise, "At noon we closed the port."], ["We closed the port.", UNRELATED[0]]
    assert [one.present for one in marked(local, *texts, exemplar=exemplar)] == [(), (0,), (0,)]


def test_a_plans_own_will_is_a_promise_in_a_report_of_what_was_done(local):
    plan = ["Police will close the port.", "Schools will open shelters.", "Crews will fix dykes."]
    report = [plan[0], "Schools opened shelters.", "Crews fixed the dykes."]
    mixed, copy = marked(local, report, plan, exemplar="\n".join(plan))
    assert (mixed.present, copy.present) == ((1, 2), (0, 1, 2))


def test_a_report_in_the_other_language_is_matched_by_sense(local):
    (feedback,) = marked(local, "We closed the port.", exemplar="\n".join(DUTIES["zh"][0]))
    assert feedback.present == (0,)


def test_a_plans_duties_are_ordered_only_by_their_dependencies(local):
    duties, report = DUTIES["en"]
    segments = [Segment(text=text, step=str(at)) for at, text in enumerate(duties)]
    segments[1] = replace(segments[1], after=(2,))
    exemplar = Exemplar(segments=tuple(segments), kind="duties")
    marking = local.advisor.advise(exemplar, [" ".join(report), " ".join(report[::-1])])
    assert marking.important[0] == 2
    assert [any("Out of order" in line for line in one.advice) for one in marking.feedback] == [
        True,
        False,
    ]


def test_a_class_of_brief_texts_on_a_long_one_is_graded_as_summaries(local):
    long = " ".join(f"{sentence[:-1]} in year {n}." for n in range(3) for sentence in RETOLD)
    assert local.advisor.advise(long, RETOLD).assignment == "summary"
    assert local.advisor.advise(long, RETOLD[:2]).assignment == "retelling"


@pytest.mark.slow
def test_another_story_does_not_raise_real_summaries(local, shared):
    folder = shared / "data" / "retellings"
    film = corpus.stories(folder, "filmfest")[0][1][0]["retelling"][:8]
    segments, rows = corpus.stories(folder, "commonlit", 4)[1]
    texts = [row["retelling"] + padding for row in rows for padding in ([], film)]
    found = marked(local, *texts, exemplar=" ".join(segments), assignment="summary")
    assert all(b.score <= a.score for a, b in zip(found[::2], found[1::2], strict=True))


@pytest.mark.slow
def test_shuffling_real_recalls_lowers_their_scores(local, shared):
    segments, rows = corpus.stories(shared / "data" / "retellings", "filmfest", 2)[1]
    told = [row["retelling"] for row in rows]
    texts = [one for lines in told for one in (lines, Random(0).sample(lines, len(lines)))]
    found = marked(local, *map(corpus.lines, texts), exemplar=corpus.lines(segments), lines=True)
    assert all(b.score < a.score for a, b in zip(found[::2], found[1::2], strict=True))


@pytest.mark.slow
def test_no_other_films_opening_raises_a_recall_of_a_couple_at_dinner(local, shared):
    films = corpus.stories(shared / "data" / "retellings", "filmfest", 1)
    segments, (row,) = films.pop(5)
    paddings = [[], *(other["retelling"][:8] for _, (other,) in films)]
    texts = [corpus.lines(row["retelling"] + padding) for padding in paddings]
    plain, *padded = marked(local, *texts, exemplar=corpus.lines(segments), lines=True)
    assert max(one.score for one in padded) < plain.score


@pytest.mark.slow
def test_loose_speech_scores_about_the_share_that_raters_found(local, shared):
    segments, rows = corpus.stories(shared / "data" / "retellings", "filmfest")[4]
    texts = [corpus.lines(row["retelling"]) for row in rows]
    found = marked(local, *texts, exemplar=corpus.lines(segments), lines=True)
    shares = [len(row["present"]) / len(segments) for row in rows]
    assert mean(one.score for one in found) == pytest.approx(mean(shares), abs=0.07)
    assert correlation([one.score for one in found], shares) > 0.7


@pytest.mark.slow
def test_unrelated_lines_cost_a_real_recall_and_earn_it_nothing(shared):
    segments, (row,) = corpus.stories(shared / "data" / "retellings", "filmfest", 1)[4]
    reference = Reference(Exemplar(text=corpus.lines(segments)), True, rebuild.plain_reader())
    text = row["retelling"]
    plain, padded = (
        comparison.compare(reference, telling.read(reference, one)).standing
        for one in (text, [*text[:3], *UNRELATED, *text[3:]])
    )
    assert plain.credit.any()
    assert (padded.credit <= plain.credit + 1e-6).all()
    assert padded.idle > plain.idle


@pytest.mark.parametrize(
    "line", ["A hare and a tortoise had a race.", "The hare ran fast and then slept under a tree."]
)
def test_another_storys_line_does_not_earn_the_event_that_was_due_next(local, line):
    plain, padded = marked(local, RETOLD[:6], [*RETOLD[:6], line])
    assert padded.score < plain.score
    assert padded.present == plain.present


def test_another_chinese_storys_line_earns_nothing(local):
    told = "尼尔斯生活在农场。他捉到一个小精灵。"
    plain, padded = marked(local, told, told + "兔子和乌龟比赛跑步。", exemplar=CHINESE)
    assert padded.score < plain.score


def test_a_summary_that_opens_with_a_sequel_pays_more_for_its_order(local):
    plain, sequel = (
        marked(local, [first, *RETOLD[:4]], [*RETOLD[:4], first], assignment="summary")
        for first in ("Nils refused the offer.", "Then Nils refused the offer.")
    )
    assert sequel[0].score / sequel[1].score < plain[0].score / plain[1].score < 1


@pytest.mark.parametrize(
    ("told", "count"),
    [
        ("I don't really know why the fox attacked.", 0),
        ("I'm not sure, but the fox did not attack.", 1),
        ("The geese didn't know that the fox attacked.", 1),
        ("我记不清狐狸为什么来了。", 0),
    ],
)
def test_a_tellers_doubt_of_their_memory_denies_nothing(told, count):
    assert faults.denials("A fox attacked the flock.", told) == count


def test_a_plural_in_men_is_not_respelt():
    assert words.respelt("The women cheered.", {"won"}) == "The women cheered."


def test_repeating_an_event_in_its_right_place_mends_no_order(local):
    late = [*RETOLD[1:], RETOLD[0]]
    plain, repeated = marked(local, late, [RETOLD[0], *late])
    assert repeated.score < plain.score


def test_a_denial_adds_nothing_to_a_summary(local):
    texts = ([*RETOLD[:3], f"The elf was {word}rich in gold."] for word in ("", "not "))
    true, false = marked(local, *texts, assignment="summary")
    assert false.score < true.score


def test_naive_bayes_learns_a_teacher_who_only_cares_for_the_fox(sp):
    graded = [
        Retelling(text=" ".join(RETOLD[at : at + 2] + ending), grade=grade)
        for at in range(7)
        for ending, grade in ((RETOLD[8:10], "excellent"), (RETOLD[10:], "fair"))
    ]
    trained = sp.advisor.train(STORY, graded)
    learned, default, *_ = trained.agreements
    assert learned.exact > 0.9 > default.exact
    assert sum(map(sum, learned.confusion)) == 14
    assert marked(sp, RETOLD[7:10], grader=trained.model)[0].grade == "excellent"
    with pytest.raises(BadInput, match="another exemplar"):
        marked(sp, "x", exemplar="The port was closed.", grader=trained.model)


@pytest.mark.parametrize(
    ("exemplar", "text", "options", "cause"),
    [
        (" \n...", "x", {}, "has no words"),
        (STORY, "x " * 50_001, {}, "over the limit"),
        (STORY, "x", {"grader": b"[]"}, "not a file from"),
        (STORY, "x", {"assignment": "essay"}, "essay"),
        (Exemplar(segments=(Segment(text="Go.", after=(5,)),)), "x", {}, "is not there"),
    ],
    ids=range(5),
)
def test_bad_input_is_refused_with_its_cause(sp, exemplar, text, options, cause):
    with pytest.raises(BadInput, match=cause):
        marked(sp, text, exemplar=exemplar, **options)
