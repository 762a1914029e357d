"""From a file or an editor to a definition whose every part is within bounds."""

import tomllib
from typing import Any

import msgspec
import tomli_w

from vttbridge.model.answers import Problem
from vttbridge.model.validation import checked, located
from vttbridge.systems.defined.definition import Definition
from vttbridge.systems.defined.problems import DefinitionError

MAX_BYTES = 60_000
"""As JSON without spaces. A file, with its comments and layout, may be twice as long."""
_TOO_LONG = Problem("", f"A game can be at most {MAX_BYTES // 1000} kB.")
_TOO_DEEP = Problem("", "This is nested too deeply to be a game.")


def from_toml(text: str) -> dict[str, Any]:
    if len(text) > 2 * MAX_BYTES:
        raise DefinitionError([_TOO_LONG])
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise DefinitionError([Problem("", f"This is not a TOML file. {error}.")]) from None
    except RecursionError:
        raise DefinitionError([_TOO_DEEP]) from None


def to_toml(definition: Definition) -> str:
    return tomli_w.dumps(plain(definition))


def plain(definition: Definition) -> dict[str, Any]:
    stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(definition))
    return stored


def read_definition(given: dict[str, Any]) -> Definition:
    """Raises `DefinitionError`. `Game` then checks what its parts mean."""
    try:
        if len(msgspec.json.encode(given)) > MAX_BYTES:
            raise DefinitionError([_TOO_LONG])
        if isinstance(given.get("format"), int) and given["format"] > 1:
            newer = "This game was made for a newer vttbridge. Update this one."
            raise DefinitionError([Problem("format", newer)])
        definition: Definition = checked(given, Definition)
    except msgspec.ValidationError as error:
        raise DefinitionError([Problem(*located(error))]) from None
    except (RecursionError, OverflowError):
        raise DefinitionError([_TOO_DEEP]) from None
    return definition
