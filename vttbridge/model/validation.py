"""Checking what people send against its bounds, and saying in plain words what is wrong."""

import re
from functools import lru_cache
from typing import Any

import msgspec

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.fields import IN_WORDS

_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a group of settings",
}
_REWORDINGS = {
    r"Expected `str` of length >= 1": "That cannot be empty",
    r"Expected `str` of length <= (\d+)": r"That can be at most \1 characters long",
    r"Expected `\w+` of length >= (\d+)": r"That needs at least \1",
    r"Expected `\w+` of length <= (\d+)": r"That list can have at most \1 entries",
    r"Expected `\w+` >= (\S+)": r"That must be at least \1",
    r"Expected `\w+` <= (\S+)": r"That can be at most \1",
    r"Invalid enum value (.*)": r"\1 is not one of the choices",
    r"Object contains unknown field `(.*)`": r"There is no setting called “\1”",
    r"Object missing required field `(.*)`": r"“\1” is missing",
}


class FieldError(ValueError):
    """For a struct's `validate`, to name the field at fault, such as `cash[2].dc`."""

    def __init__(self, path: str, sentence: str) -> None:
        # As msgspec writes it, which then adds the struct's own place.
        super().__init__(f"{sentence} - at `$.{path}`")


@lru_cache(maxsize=32)
def _strict(kind: Any) -> Any:
    return ConcreteTypes(strict=True)(kind)


def checked(value: Any, kind: Any) -> Any:
    """Plain data as that type. Raises `msgspec.ValidationError` if it is past a bound."""
    msgspec.convert(value, _strict(kind))
    return msgspec.convert(value, kind)


def located(error: Exception) -> tuple[str, str]:
    """The path of the value at fault, such as `rules.cash[2].dc`, and a sentence about it."""
    text, path = str(error), ""
    # A `FieldError` has a second place, inside the first.
    for _ in range(2):
        if place := re.search(r" - at `(?:key` in `)?\$\.?([^`]*)`$", text):
            text, path = text[: place.start()], f"{path}.{place[1]}".strip(".")
    for pattern, words in IN_WORDS.items():
        text = text.replace(f"Expected `str` matching regex {pattern!r}", words)
    for pattern, words in _REWORDINGS.items():
        if found := re.fullmatch(pattern, text, re.DOTALL):
            text = found.expand(words)
    if found := re.fullmatch(r"Expected `(.*)`, got `\w+`", text):
        kinds = [_TYPES[name] for name in found[1].split(" | ") if name in _TYPES]
        text = f"That must be {', or '.join(kinds) or 'empty'}"
    # The text may quote the client's input, whatever its length.
    return path, f"{text if len(text) <= 300 else f'{text[:200]}…{text[-100:]}'}."
