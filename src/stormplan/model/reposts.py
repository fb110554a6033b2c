"""What reposting adds to a message: credits, links and a mark where it was cut."""

import re

_HANDLE = r"@[\w.-]{1,64}(?:@[\w.-]{1,100})?"
# A Weibo name is followed by a colon; without one nothing says where it ends.
_CREDIT = re.compile(rf"(?a:(\b(?:RT|MT|via):? ?){_HANDLE})|(//|回复){_HANDLE}(?=[:：])", re.I)
_FRAME = re.compile(
    r"(?<!\w)(?:RT|MT|via):? ?@user:?|(?://|回复)@user[:：]|^转发微博|"
    r"https?://[!-~]*|\[url\]|(?<!\w)(?:h|ht|htt|https?:?/?)(?=…|\.\.\.$)",
    re.I,
)


def without_credits(text: str) -> str:
    """Replace the name of the author whom a repost credits."""
    return _CREDIT.sub(r"\1\2@user", text) if "@" in text else text


def core(text: str) -> str:
    """Return what the author wrote, which all plain reposts of it share."""
    return " ".join(_FRAME.sub(" ", text).split())
