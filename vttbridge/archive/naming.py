"""Reading a table's name and system from its stored events, without replaying them."""

from contextlib import suppress

import msgspec

from vttbridge.model.entities import Campaign


class Naming(msgspec.Struct):
    name: str = ""
    system: str = ""


class _Patch(msgspec.Struct):
    kind: str
    after: msgspec.Raw = msgspec.Raw()


class _Event(msgspec.Struct):
    patches: list[_Patch]


_KIND = msgspec.json.encode(Campaign.kind)


def naming_in(stored: bytes) -> Naming | None:
    """What the table is called after this event, if the event says."""
    if _KIND in stored:
        with suppress(ValueError, RecursionError):
            for patch in msgspec.json.decode(stored, type=_Event).patches:
                if patch.kind == Campaign.kind:
                    return msgspec.json.decode(patch.after, type=Naming)
    return None
