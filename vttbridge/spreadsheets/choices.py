"""How the GM overrules the reader's guesses."""

from msgspec import Struct

from vttbridge.table.import_preview import GroupUse

DETAIL, GM_DETAIL, SKIP = "detail", "gm", "skip"
OTHER_ROLES = {
    DETAIL: "Detail for everyone",
    GM_DETAIL: "Detail for the GM only",
    SKIP: "Leave out",
}
"""What any number of columns can be."""


class Choices(Struct, frozen=True):
    """Roles by heading, uses by a group row's title, and the names of rows to leave out.

    `earlier` has the role of each label that the shop's details have now, in lower case.
    """

    columns: dict[str, str] = {}
    groups: dict[str, GroupUse] = {}
    leave_out: tuple[str, ...] = ()
    earlier: dict[str, str] = {}


GUESS = Choices()
