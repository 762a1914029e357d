"""Turning an uploaded picture into a portrait. Only the process that does it imports Pillow."""

import threading

import msgspec

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.watched_process import read_watched

MAX_MEMORY = 300_000_000
MAX_SECONDS = 10
_TOO_MUCH = "That picture takes too much memory or time to read. Choose a smaller one."


def portrait_from(picture: bytes, cancelled: threading.Event | None = None) -> bytes:
    """A small square WebP, from any bytes at all. It blocks, and raises `RefusedError`."""
    answer = read_watched(
        _answer, picture, memory=MAX_MEMORY, seconds=MAX_SECONDS, cancelled=cancelled
    )
    if answer is None:
        raise RefusedError("limit", _TOO_MUCH)
    made = msgspec.msgpack.decode(answer, type=bytes | Refusal)
    if isinstance(made, Refusal):
        raise RefusedError(made.code, made.message)
    return bytes(made)


def _answer(picture: bytes) -> bytes:
    from vttbridge.portraits.encoding import encoded

    try:
        return msgspec.msgpack.encode(encoded(picture))
    except RefusedError as refused:
        return msgspec.msgpack.encode(refused.refusal)
