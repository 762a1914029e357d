"""Recognising a read that is one whole text frame, as nearly every read is (RFC 6455, 5.2).

websockets' general parser takes longer over such a frame than rolling its dice does.
"""

from websockets import Frame

from vttbridge.library_internals import apply_mask

_FINAL_TEXT = 0x81
_MASKED = 0x80
_LONGER = 126
"""The length is in the next two bytes."""


def lone_text(read: bytes) -> bytes | None:
    """The payload, if this is exactly one such frame."""
    if len(read) < 6 or read[0] != _FINAL_TEXT or not _MASKED <= read[1] <= _MASKED + _LONGER:
        return None
    length, start = read[1] - _MASKED, 6
    if length == _LONGER:
        length, start = int.from_bytes(read[2:4]), 8
    if start + length != len(read):
        return None
    return apply_mask(read[start:], read[start - 4 : start])


def least_size(frame: Frame) -> int:
    """The bytes that a client sent for it, unless its length was written longer than need be."""
    length = len(frame.data)
    return length + (6 if length < _LONGER else 8 if length < 2**16 else 14)
