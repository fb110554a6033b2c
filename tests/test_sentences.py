import pytest
from hypothesis import given
from hypothesis import strategies as st

from stormplan.model.language import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["The U.S. Coast Guard closes the port at 6 a.m. on Monday.", "Ships leave."],
        ["Report by 6 p.m.", "The Mayor decides."],
        ["Dr. Rao of the Revenue Dept. Control Room hoists Signal No. 8 at 2.5 m.", "Is it up?"],
        ["Stock food, e.g. Rice, oil etc.", "Keep it dry (see Sec. 4.2.1).", 'Say "Go."', "Go!"],
        ["市防办每3.5小时报告；必要时加密。", "发布“五停”通告！", "他说：“撤离。”", "随后转移"],
        ["1. Close the port", "2. Open the shelters"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(parts):
    text = ("\n" if parts[0][0] == "1" else " ").join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


@given(st.text("aA1 .?。”\n", max_size=30))
def test_sentences_hold_all_of_the_text_in_order(text):
    parts = [text[start:end] for start, end in sentences(text)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(part == part.strip() != "" for part in parts)
