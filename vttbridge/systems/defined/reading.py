"""From a file or an editor to a definition whose every part is within bounds."""

import re
import tomllib
from difflib import get_close_matches
from typing import Any

import msgspec
import tomli_w
from msgspec import inspect

from vttbridge.model.answers import Problem
from vttbridge.model.validation import checked, located
from vttbridge.systems.defined.definition import Definition
from vttbridge.systems.defined.problems import DefinitionError

MAX_BYTES = 60_000
"""As JSON without spaces. A file, with its comments and layout, may be twice as long."""
_TOO_LONG = Problem("", f"A game can be at most {MAX_BYTES // 1000} kB.")
_TOML_HELP = (
    "In TOML, text needs straight quotes, true and false are lower-case, and { } stays on one line."
)
_TOO_DEEP = Problem("", "This is nested too deeply to be a game.")


def from_toml(text: str) -> dict[str, Any]:
    if len(text) > 2 * MAX_BYTES:
        raise DefinitionError([_TOO_LONG])
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise DefinitionError(
            [Problem("", f"The file cannot be read. {error}. {_TOML_HELP}")]
        ) from None
    except RecursionError:
        raise DefinitionError([_TOO_DEEP]) from None


def to_toml(definition: Definition) -> str:
    return tomli_w.dumps(plain(definition))


def plain(definition: Definition) -> dict[str, Any]:
    stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(definition))
    return stored


def _settings(kind: inspect.Type, found: dict[str, Any]) -> dict[str, Any]:
    """The type of every setting of the format, by its name."""
    for setting in getattr(kind, "fields", ()):
        found.setdefault(setting.name, setting.type)
        _settings(setting.type, found)
    for inner in getattr(kind, "types", None) or filter(None, [getattr(kind, "item_type", None)]):
        _settings(inner, found)
    return found


def _with_help(path: str, message: str) -> Problem:
    """Add what the author most likely needs to know."""
    settings, setting = _settings(inspect.type_info(Definition), {}), path.rpartition(".")[2]
    if unknown := re.fullmatch(r"There is no setting called “(.*)”\.", message):
        if unknown[1] in Definition.__struct_fields__:
            message += " Move it to the top of the file, above the first [heading]."
        elif unknown[1] not in settings and (close := get_close_matches(unknown[1], settings, 1)):
            message += f" Did you mean {close[0]}?"
    elif message.endswith("one of the choices.") and setting in settings:
        kind = getattr(settings[setting], "types", [settings[setting]])[0]
        message += f" They are {', '.join(map(str, kind.values))}."
    elif re.fullmatch(r"dice(\[\d+\])?", setting):
        message += " For 2d6, write [{ count = 2, sides = 6 }]."
    elif setting == "default" or setting.endswith("[...]"):
        message = "This must be a whole number without quotes, true or false, or an option's id."
    elif "true or false" in message and "text" in message:
        message = 'Put a formula or a fraction in quotes, as in "0.5".'
    return Problem(path.removesuffix("[...]"), message)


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
        raise DefinitionError([_with_help(*located(error))]) from None
    except (RecursionError, OverflowError):
        raise DefinitionError([_TOO_DEEP]) from None
    return definition
