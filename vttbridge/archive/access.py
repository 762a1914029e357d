"""Which seats and links were made or revoked, and what that means for a restored backup."""

from collections.abc import Container

import msgspec
from msgspec.structs import replace

from vttbridge.model.draft import Draft
from vttbridge.model.entities import Key, Seat
from vttbridge.model.state import State
from vttbridge.table.commands.seats import remove_seat


class _Patch(msgspec.Struct):
    kind: str
    id: str
    before: msgspec.Raw = msgspec.Raw()
    after: msgspec.Raw = msgspec.Raw()


class _Event(msgspec.Struct):
    patches: list[_Patch] | None = None


_decode = msgspec.json.Decoder(_Event).decode


class AccessHistory(msgspec.Struct):
    """Every link and seat that some logs have shown, each as it was last seen."""

    keys: dict[str, Key] = {}
    seats: dict[str, Seat] = {}
    revoked_keys: set[str] = set()
    removed_seats: set[str] = set()
    forgotten_accounts: dict[str, set[str]] = {}
    """By seat. An account that the seat holds now has been admitted again."""
    absent_seats: set[str] = set()
    """Those that the last restored backup lacked."""
    incomplete: bool = False
    """Part of a log could not be read, and may have held a revocation."""

    def read(self, stored: bytes) -> bool:
        """Take in a log's next event. False if it says nothing of links or seats."""
        try:
            patches = [p for p in _decode(stored).patches or () if p.kind in (Key.kind, Seat.kind)]
            for patch in patches:
                if patch.kind == Key.kind:
                    self._read_key(patch)
                else:
                    self._read_seat(patch)
        except ValueError:
            # Damage to a log may be the very reason for a restore.
            self.incomplete = True
            return True
        return bool(patches)

    def _read_key(self, patch: _Patch) -> None:
        self.keys[patch.id] = msgspec.json.decode(patch.after or patch.before, type=Key)
        if not patch.after:
            self.revoked_keys.add(patch.id)

    def _read_seat(self, patch: _Patch) -> None:
        if patch.after:
            self._put_seat(msgspec.json.decode(patch.after, type=Seat))
        else:
            self.removed_seats.add(patch.id)

    def _put_seat(self, seat: Seat) -> None:
        earlier = self.seats.get(seat.id, seat)
        self.forgotten_accounts.setdefault(seat.id, set()).update(earlier.accounts)
        self.seats[seat.id] = seat

    def forgotten_by(self, seat: str) -> set[str]:
        held = self.seats[seat].accounts if seat in self.seats else ()
        return self.forgotten_accounts.get(seat, set()).difference(held)

    def was_live(self, key: str) -> bool:
        return key in self.keys and key not in self.revoked_keys

    def lost_to_a_restore(self, key: str) -> bool:
        return self.was_live(key) and self.keys[key].seat in self.absent_seats

    def update(self, later: "AccessHistory") -> None:
        self.keys |= later.keys
        self.revoked_keys |= later.revoked_keys
        self.removed_seats |= later.removed_seats
        self.incomplete |= later.incomplete
        for seat in later.seats.values():
            self._put_seat(seat)
            self.forgotten_accounts[seat.id] |= later.forgotten_by(seat.id)

    def revoke_all_but(self, seats: Container[str]) -> None:
        """End the links of every other seat, and forget its accounts."""
        self.revoked_keys.update(key.id for key in self.keys.values() if key.seat not in seats)
        for seat in list(self.seats.values()):
            if seat.id not in seats:
                self._put_seat(replace(seat, accounts=()))


def with_access(restored: State, backup: AccessHistory, server: AccessHistory) -> Draft:
    """Going back in time must not revive a link that has been revoked, nor end its successor."""
    draft = Draft(restored)
    _remove_seats(draft, server, server.removed_seats | backup.removed_seats)
    revoked = server.revoked_keys | backup.revoked_keys
    for key in server.keys.values():
        if key.id in revoked:
            draft.remove(key)
        elif draft.get(Seat, key.seat):
            draft.put(key)
    # An account is admitted or forgotten along with a link, so these are newer in the backup.
    changed_elsewhere = {key.seat for key in backup.keys.values() if key.id not in server.keys}
    for seat in draft.all(Seat):
        forgotten = server.forgotten_by(seat.id)
        if seat.id in changed_elsewhere:
            forgotten |= backup.forgotten_by(seat.id)
        accounts = dict.fromkeys(seat.accounts + server.seats.get(seat.id, seat).accounts)
        draft.put(replace(seat, accounts=tuple(a for a in accounts if a not in forgotten)))
    return draft


def _remove_seats(draft: Draft, server: AccessHistory, removed: set[str]) -> None:
    """A table needs a GM: the backup's, or else their successors, or else a removed one's seat."""

    def gms(seats: list[Seat]) -> list[Seat]:
        return [seat for seat in seats if seat.role == "gm" and seat.id not in removed]

    seats = draft.all(Seat)
    staying = gms(seats) or gms([*server.seats.values()]) or [s for s in seats if s.role == "gm"]
    for seat in staying:
        draft.put(seat)
    for seat in seats:
        if seat.id in removed and seat not in staying:
            remove_seat(draft, seat)


def unchecked_seats(restored: State, server: AccessHistory) -> list[Seat]:
    """The seats with a link that may have been revoked without this server seeing it."""
    keys = restored.all(Key).values()
    opened = {key.seat for key in keys if server.incomplete or key.id not in server.keys}
    return [seat for seat in restored.all(Seat).values() if seat.id in opened]
