"""What the formulas of one action read, and whether they have read anything private."""

from msgspec import Struct

from vttbridge.systems.defined.fields import Values
from vttbridge.systems.defined.formulas import Exact
from vttbridge.systems.defined.throws import Readings


class UnrolledError(Exception):
    """A formula needs the roll at this `index`, which has not been made."""

    def __init__(self, index: int) -> None:
        self.index = index


class Facts(Struct, gc=False):
    """`start` has each group of fields as the action found it, and `now` as effects leave it.

    Two tables that differ only in private fields are played alike up to the first such read. So
    what comes before that read may be shown to everyone, and what follows it may not.
    """

    start: dict[str, Values]
    readings: dict[int, Readings] = {}
    secret_rolls: set[int] = set()
    now: dict[str, Values] = {}
    named: dict[str, tuple[Exact, bool]] = {}
    """The values worked out so far, and whether each read something private."""
    private: bool = False
    """Whether the formula in hand has read something private."""
    ever_private: bool = False
    all_private: bool = False
    """A private field decided that the action is played at all."""
    success: bool = False

    def anew(self) -> "Facts":
        """The same facts, dice and named values, with nothing read or changed yet."""
        start, private = self.start, self.all_private
        return Facts(
            start, self.readings, self.secret_rolls, start, self.named, private, private, private
        )

    def read_private(self) -> None:
        self.private = self.ever_private = True
