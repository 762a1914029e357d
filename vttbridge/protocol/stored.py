"""Reading a table's stored events, in whichever format they were written."""

from typing import Any

import msgspec

from vttbridge.model import formats
from vttbridge.model.events import Event
from vttbridge.model.formats import current_format
from vttbridge.model.system import AnySystem


class NewerFormatError(msgspec.DecodeError):
    def __init__(self) -> None:
        super().__init__("It was written by a newer vttbridge. Update this one")


class _Formats(msgspec.Struct):
    format: int = 1
    system_format: int = 1


class StoredEvents:
    """`kind` is `Event` with the system's entities filled in."""

    def __init__(self, system: AnySystem, kind: Any) -> None:
        self._system, self._kind = system, kind
        self._decode = msgspec.json.Decoder(kind).decode
        self.formats = current_format(formats.MIGRATIONS), current_format(system.migrations)

    def decode(self, data: bytes) -> Event[Any]:
        try:
            event: Event[Any] = self._decode(data)
        except msgspec.ValidationError:
            written = msgspec.json.decode(data, type=_Formats)
            if (written.format, written.system_format) == self.formats:
                raise
            return self._migrated(data, written.format, written.system_format)
        # An old shape may also fit today's by accident, as when a field with a default is renamed.
        if (event.format, event.system_format) == self.formats:
            return event
        return self._migrated(data, event.format, event.system_format)

    def _migrated(self, data: bytes, shared: int, own: int) -> Event[Any]:
        if shared > self.formats[0] or own > self.formats[1]:
            raise NewerFormatError
        plain = msgspec.json.decode(data)
        for migrate in formats.MIGRATIONS[shared - 1 :]:
            migrate(plain)
        for migrate in self._system.migrations[own - 1 :]:
            for patch in plain.get("patches", ()):
                for entity in filter(None, (patch.get("before"), patch.get("after"))):
                    migrate(entity)
        plain["format"], plain["system_format"] = self.formats
        event: Event[Any] = msgspec.convert(plain, self._kind)
        return event
