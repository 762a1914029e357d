"""Which command ids a table has used, known without asking the store."""

from hashlib import blake2b

_BITS = 2**18


class UsedIds:
    """A Bloom filter of 32 KiB. It never misses a used id, and mistakes a few new ones for used.

    That is one in 50 after 20,000 commands, and each mistake costs one look in the store.
    """

    __slots__ = ("_asked", "bits")

    def __init__(self, bits: bytes = bytes(_BITS // 8)) -> None:
        self.bits = bytearray(bits)
        self._asked = "", _places("")
        """The id that is added next is usually the last one asked about."""

    def add(self, command: str) -> None:
        for place in self._asked[1] if command == self._asked[0] else _places(command):
            self.bits[place >> 3] |= 1 << (place & 7)

    def may_hold(self, command: str) -> bool:
        self._asked = command, (places := _places(command))
        one, other = places
        return bool(self.bits[one >> 3] >> (one & 7) & self.bits[other >> 3] >> (other & 7) & 1)


def _places(command: str) -> tuple[int, int]:
    number = int.from_bytes(blake2b(command.encode(), digest_size=5).digest())
    return number % _BITS, number // _BITS % _BITS
