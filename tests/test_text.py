import pytest

from stormplan.errors import BadInput
from stormplan.text import decode

CHINESE = "市水务局每2小时向市防办报告一次水情，必要时关闭沿江闸门。\n"
ENGLISH = "The Harbour Master’s office shall close the café – and the piers.\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"]
)
@pytest.mark.parametrize("text", [CHINESE, CHINESE * 200, "date,place\n2024-09-06,海口市\n"])
def test_chinese_reads_the_same_in_every_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [ENGLISH, ENGLISH * 50, "The Mayor’s staff shall report.\n"])
def test_english_reads_the_same_in_every_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_binary_data_is_refused_by_name():
    with pytest.raises(BadInput, match=r"photo\.jpg: .*save it as UTF-8"):
        decode(bytes(range(256)) * 8 + b"\xd8", "photo.jpg")


def test_big5_is_told_from_gbk():
    text = "市水務局每2小時向市防辦報告一次水情，必要時關閉沿江閘門。\n"
    assert decode(text.encode("big5")) == decode(text.encode("gbk")) == text


def test_line_ends_accents_and_colour_codes_are_made_plain():
    assert decode("cafe\u0301\r\n\x1b[32mport\x1b[0m\r".encode()) == "café\nport\n"
