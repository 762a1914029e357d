"""From what someone typed in a cell to its value."""

import re
import unicodedata
from fractions import Fraction

from msgspec import inspect

from vttbridge.spreadsheets.columns import Column, squeezed
from vttbridge.spreadsheets.marks import without_footnotes, without_money
from vttbridge.spreadsheets.problems import LeftOutError, ProblemError

_YES = {"true", "yes", "y", "x", "1", "✓", "✔", "☑", "wahr", "vrai", "verdadero"}
_NO = {"false", "no", "n", "0", "☐", "falsch", "faux", "falso"}
_NOTHING = re.compile(r"[-–—−]*|n/a|none|null", re.IGNORECASE)
_NO_PRICE = re.compile(
    r"[-–—−*†‡]+|n/a|varies\b.*|variable|special|see \w.*|\d+ ?[+×x] ?\(?[a-z]{2}.*", re.IGNORECASE
)
_UNLIMITED = {"unlimited", "infinite", "∞"}
_NOT_WHOLE = "is not a whole number. Write one, in digits."

_WORDS: dict[str, dict[str, object]] = {
    "availability": {
        "any": -1,
        "very common": -1,
        "common": 0,
        "com": 0,
        "rare": 1,
        "controlled": 1,
        "con": 1,
        "very rare": 2,
        "military": 2,
        "mil": 2,
        "very illegal": 2,
        "futuristic": 3,
        "one of a kind": 3,
        "res": 3,
        "restricted": 3,
    },
    "restriction": {
        **dict.fromkeys(("lic", "lic1", "licensed1", "licenced"), "licensed"),
        **dict.fromkeys(("res", "res2", "restricted2"), "restricted"),
        **dict.fromkeys(("mil", "mil3", "military3"), "military"),
        **dict.fromkeys(("ill", "ill4", "illegal4"), "illegal"),
    },
}
"""The books' own words for a value, such as "Mil (+3)"."""

_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")
_MARKS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?"
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<group>[,.' ])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))[.,](?P<fraction>\d+))?"
)


def cleaned(cell: str) -> str:
    """Without padding, or the apostrophe that keeps a spreadsheet from seeing a formula."""
    text = cell.strip().strip("\ufeff\u200b").strip()
    return unicodedata.normalize("NFC", text[1:] if re.match(r"'[-=+@]", text) else text)


def is_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text))


def is_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(without_footnotes(text)))


def has_no_price(text: str) -> bool:
    """As a book prices what cannot be bought by itself: "—", "See text" or "10 + ranks"."""
    return bool(_NO_PRICE.fullmatch(text))


def can_hold(column: Column, text: str) -> bool:
    """Whether a cell looks as if it belongs in this column."""
    try:
        value_of(column, text)
    except ProblemError as problem:
        return isinstance(problem, LeftOutError)
    return True


def value_of(column: Column, text: str, unit: str = "") -> object:
    """None leaves the column at its default. A problem's message follows the quoted cell.

    `unit` is the coin that the column's heading names, if any.
    """
    kind = column.kind
    if is_error(text):
        raise ProblemError("is a spreadsheet error. Fix its formula.")
    if isinstance(kind, inspect.StrType):
        return _text(kind, " ".join(text.split()) if column.required else text)
    text = without_footnotes(text)
    lower, plain = text.casefold(), squeezed(text)
    if column.is_needed and has_no_price(text) and plain not in getattr(kind, "values", ()):
        raise LeftOutError("is no price of its own.")
    if is_nothing(text) or (column.key == "stock" and lower in _UNLIMITED):
        return None
    words = _WORDS.get(column.key, {})
    known = next((value for word, value in words.items() if word.replace(" ", "") == plain), None)
    if known is not None and known in getattr(kind, "values", [known]):
        return known
    if isinstance(kind, inspect.IntType) and column.coins:
        return _bounded(
            kind, _sum_of_coins(column, f"{text} {unit}" if text[-1].isdigit() else text)
        )
    if isinstance(kind, inspect.IntType):
        numbered = [word for word, value in words.items() if isinstance(value, int)]
        if numbered and not re.search(r"\d", text):
            raise ProblemError(f"is not known. Write a number, or one of: {', '.join(numbered)}.")
        return _bounded(kind, _figure(column, text))
    if isinstance(kind, inspect.LiteralType):
        return _choice(column, kind, text)
    if lower in _YES or lower in _NO or squeezed(text) in column.same:
        return lower not in _NO
    raise ProblemError("is not yes or no. Write one of those, or leave it empty.")


def _text(kind: inspect.StrType, text: str) -> str:
    if kind.max_length and len(text) > kind.max_length:
        raise ProblemError(f"is too long. Keep it to {kind.max_length} characters.")
    return text


def _choice(column: Column, kind: inspect.LiteralType, text: str) -> object:
    for value in kind.values:
        if squeezed(text) in (
            squeezed(str(value)),
            squeezed(column.labels.get(str(value), "")) or None,
        ):
            return value
    words = ", ".join(str(value).replace("_", " ") for value in kind.values)
    raise ProblemError(f"is not known. Write one of: {words}.")


def _sum_of_coins(column: Column, text: str) -> int:
    """As in "2 gp 5 sp", "1,500 gp" or "2.5 gp". A number alone is in the smallest coin."""
    text = " ".join(unicodedata.normalize("NFKC", text[:100]).casefold().split())
    if not re.search(r"[^\W\d]", text):
        return _whole_number(text)
    names = "|".join(map(re.escape, sorted(column.coins, key=len, reverse=True)))
    part = rf"(\d{{1,3}}(?:,\d{{3}})+|\d+)(?:[.,](\d\d?))? ?({names})s?\.?"
    if re.fullmatch(rf"(?:{part}(?:,? (?:and )?|$))+", text):
        total = sum(
            Fraction(f"{whole.replace(',', '')}.{fraction or 0}") * column.coins[coin]
            for whole, fraction, coin in re.findall(part, text)
        )
        if total == int(total):
            return int(total)
    example = " ".join(f"2 {coin}" for coin in list(column.coins)[1::2][:2])
    raise ProblemError(f"is not a sum in this game's coins. Write one such as {example}.")


def _figure(column: Column, text: str) -> int:
    # Normalising would turn these into plain digits.
    if any(unicodedata.category(character) == "No" for character in text):
        raise ProblemError(_NOT_WHOLE)
    figure = _unlabelled(column, text)
    number = _whole_number(figure)
    if column.is_whole_price and figure.startswith("+"):
        raise LeftOutError(
            f"adds to the price of something else. To sell it, write its own {column.title}."
        )
    return number


def _unlabelled(column: Column, text: str) -> str:
    """The number in "DC 15", "+1 step" or, where the column is money, "$1,500"."""
    text = " ".join(unicodedata.normalize("NFKC", text[:100]).translate(_MARKS).split())
    bare = without_money(text).strip()
    if bare != text and not column.is_money:
        raise ProblemError(f"is an amount of money. Write the {column.title} instead.")
    before, number, after = re.split(r"([-+]? ?\d(?:.*\d)?|$)", bare, maxsplit=1)
    labelled = all(
        re.fullmatch(r"[A-Za-z :]*", label)
        and squeezed(label) in {"", "step", "steps", *column.same}
        for label in (before, after)
    )
    return number.strip() if labelled else bare


def _whole_number(text: str) -> int:
    if match := re.fullmatch(r"([+-]?\d)(?:[.,](\d+))?[eE]\+?(\d\d?)", text):
        digits, power = match[2] or "", int(match[3])
        if len(digits) < power:
            raise ProblemError("may have been rounded. Format the column as plain numbers.")
        text = f"{match[1]}{digits[:power]}.{digits[power:]}0000"
    if match := re.fullmatch(r"([+-]?[1-9]\d{0,2})\.(\d{3})", text):
        raise ProblemError(
            f"could have a decimal point or a thousands mark. "
            f"Write a whole number, such as {match[1]}{match[2]} or {match[1]}."
        )
    # "1,500" would match as one and a half first, but nobody writes a whole number so.
    match = _NUMBER.fullmatch(re.sub(r"^([+-]?[1-9]\d{0,2}),(\d{3})$", r"\1\2", text))
    if not match or int(match["fraction"] or 0):
        raise ProblemError(_NOT_WHOLE)
    return int(match["sign"] + re.sub(r"\D", "", match["whole"]))


def _bounded(kind: inspect.IntType, number: int) -> int:
    least = number if kind.ge is None else kind.ge
    most = number if kind.le is None else kind.le
    if not least <= number <= most:
        raise ProblemError(f"is out of range. Write a number from {least:,} to {most:,}.")
    return number
