"""What people write beside a figure: a currency, or the mark of a footnote."""

import re

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

_MONEY = re.compile(
    r"[$¢£¤¥฿₠-₿]|\b(?:dollars?|credits?|cr|gp|usd|eur|gbp|chf|kr|zł|kč)\b\.?", re.IGNORECASE
)
_UNSEEN = re.compile(r"[\0-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]")
_MARK = "¹²³⁰⁴-⁹₀-₉①-⑳*†‡"
_FOOTNOTES = re.compile(rf"(?<=[^{_MARK}\s,])\s?[{_MARK}][{_MARK}\s,]{{0,20}}$")


def money_sign(text: str) -> str:
    """The first currency sign or word in the text, or "" if it has none."""
    return match[0].rstrip(".") if (match := _MONEY.search(text)) else ""


def without_money(text: str) -> str:
    return _MONEY.sub("", text)


def without_footnotes(text: str) -> str:
    """The 15 of "15²" or "15¹,²"."""
    return _FOOTNOTES.sub("", text)


def one_line(text: str) -> str:
    """Without line breaks, or anything else that is not for reading."""
    return " ".join(_UNSEEN.sub(" ", text).split())
