"""From a frame to a checked message, or to the refusal that names what is wrong with it."""

import re
from collections.abc import Callable
from typing import Any

import msgspec

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.validation import located
from vttbridge.protocol.messages import Refused


class _Envelope(msgspec.Struct):
    id: Any = None


def reader_of(kind: Any) -> Callable[[str | bytes], Any]:
    """For one union of incoming messages."""
    check = msgspec.json.Decoder(ConcreteTypes(strict=True)(kind)).decode
    decode = msgspec.json.Decoder(kind).decode

    def read(frame: str | bytes) -> Any:
        try:
            check(frame)
            return decode(frame)
        except msgspec.ValidationError as error:
            unknown = re.fullmatch(r"Invalid value .* - at `\$\.type`", str(error))
            code = "unknown_type" if unknown else "bad_message"
            return Refused(_id_in(frame), code, error_text(error), path=located(error)[0])
        except (msgspec.DecodeError, UnicodeError) as error:
            return Refused(None, "bad_json", error_text(error))
        except RecursionError:
            return Refused(None, "bad_json", "The message is nested too deeply.")

    return read


def error_text(error: Exception) -> str:
    path, sentence = located(error)
    return f"{path}: {sentence}" if path else sentence


def _id_in(frame: str | bytes) -> str | None:
    try:
        found = msgspec.json.decode(frame, type=_Envelope).id
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
    return found if isinstance(found, str) and len(found) <= 200 else None
