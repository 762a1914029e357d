"""One client's socket. Sending never waits, so a slow reader holds up nobody."""

import logging
from collections.abc import Sequence

from vttbridge.live import outbox
from vttbridge.live.frames import framed
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.entities import Seat
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Close, Refused, Reply, Upload
from vttbridge.server import limits
from vttbridge.server.connection import Connection
from vttbridge.server.metrics import counts
from vttbridge.spreadsheets import ShopFile

log = logging.getLogger(__name__)

_RETRYABLE = frozenset({"unavailable", "rate_limited"})
_LISTING_BYTES = 3000
"""The most memory that a ware of a previewed file takes, besides its details."""
_DETAIL_BYTES = 200


class ClientSocket:
    __slots__ = (
        "_transport",
        "address",
        "backlog_bytes",
        "claimed_lease",
        "file",
        "key",
        "previewed",
        "seat",
        "seat_clients",
        "socket",
    )

    seat: Seat
    key: str

    def __init__(self, socket: Connection) -> None:
        self.socket = socket
        self.address = socket.address
        self.backlog_bytes = 0
        self.seat_clients: Sequence[ClientSocket] = ()
        """The sockets, this among them, that share a limit on what they may leave unread."""
        self.file: bytearray | None = None
        self.previewed: ShopFile | None = None
        self.claimed_lease = False
        self._transport = socket.transport

    @property
    def unread(self) -> int:
        return self._transport.get_write_buffer_size()

    @property
    def file_bytes(self) -> int:
        wares = self.previewed.listings if self.previewed else []
        details = sum(len(ware.details) + len(ware.gm_details) for ware in wares)
        return len(self.file or b"") + len(wares) * _LISTING_BYTES + details * _DETAIL_BYTES

    def transmit(self, frames: bytes) -> None:
        transport = self._transport
        if not self.socket.is_open or transport.is_closing():
            return
        if not (waiting := transport.get_write_buffer_size()):
            self.backlog_bytes = 0
        elif waiting > self._share() + self.backlog_bytes:
            self._drop()
            return
        transport.write(frames)

    def _share(self) -> int:
        return min(limits.SEND_BUFFER, limits.UNREAD_PER_SEAT // (len(self.seat_clients) or 1))

    def _drop(self) -> None:
        counts["slow_readers"] += 1
        log.info("Dropped a client that had stopped reading", extra={"bytes": self.unread})
        # A close frame would only queue behind all that it has not read.
        self.socket.abort()

    def send(self, message: object) -> None:
        outbox.post(framed(encode(message)), [self])

    def send_backlog(self, frames: bytes) -> None:
        """A snapshot or a replay, which may be larger than a reader is allowed to fall behind."""
        outbox.flush()
        large = len(frames) > self._share()
        if large and sum(client.unread for client in self.seat_clients) > limits.UNREAD_PER_SEAT:
            self._drop()
            return
        self.transmit(frames)
        self.backlog_bytes = max(self.backlog_bytes, len(frames))

    def reply(self, command: str, result: object) -> int:
        """The bytes that it took."""
        outbox.post(frame := framed(encode(Reply(command, result))), [self])
        return len(frame)

    def refuse(self, command: str | None, refusal: Refusal) -> None:
        counts["refusals"] += 1
        retryable = refusal.code in _RETRYABLE
        self.send(
            Refused(
                command,
                refusal.code,
                refusal.message,
                retryable,
                refusal.waivable,
                refusal.quote,
                refusal.suggestions,
            )
        )

    def close(self, code: int, reason: str = "") -> None:
        outbox.flush()
        self.socket.close(code, reason)

    def refuse_and_close(self, close: Close, code: str, message: str) -> None:
        """Say why in a refusal, which has room for a sentence, and close."""
        self.refuse(None, Refusal(code, message))
        self.close(close, code)

    def receive_piece(self, piece: Upload, most: int) -> None:
        if piece.offset == 0:
            self.file, self.previewed = bytearray(), None
        if self.file is None or piece.offset != len(self.file):
            raise RefusedError("no_file", "A piece of the file is missing. Choose it again.")
        if piece.offset + len(piece.data) > most:
            self.file = None
            raise RefusedError("limit", f"The limit is {most // 2**20} MB for this file.")
        self.file += piece.data

    def uploaded(self) -> bytes:
        if self.file is None:
            raise RefusedError("no_file", "No file has been uploaded. Choose it again.")
        return bytes(self.file)
