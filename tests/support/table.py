"""A table with no server: real decoding, rules and views, and dice that a test may script."""

import itertools
import random
from collections import deque
from fractions import Fraction
from functools import cache, partial

import msgspec

from vttbridge.dice.fair import Chain, secret_seed
from vttbridge.model.answers import Refusal
from vttbridge.model.context import Context, DiceSource
from vttbridge.model.entities import Character, Dossier, Item, Pending, Seat, Ware
from vttbridge.model.state import State
from vttbridge.protocol.codec import codec_at, codec_of, encode
from vttbridge.protocol.messages import Refused
from vttbridge.systems import SYSTEMS
from vttbridge.table.creation import creation_event
from vttbridge.table.decide import decide
from vttbridge.table.quote import quote
from vttbridge.table.steps import finish
from vttbridge.table.views import view, visible_entities


@cache
def _chain(name):
    return Chain(b"test secret", name)


_seed = partial(secret_seed, b"test secret")


class _OutOfFacesError(Exception):
    pass


class Table:
    """Seats are `gm`, `ann`, `bob` (players) and `spectator`. `by` defaults to the GM.

    Dice come from `faces=[...]`, which must be used up exactly, or from `seed` if given.
    """

    def __init__(self, system, *, rules=None, trusting=False, seed=None):
        self.system = SYSTEMS[system] if isinstance(system, str) else system
        self.codec = codec_of(self.system)
        self.state = State()
        self.log = []
        self._numbers = itertools.count(1)
        self._script = deque()
        self._random = None if seed is None else random.Random(seed)
        self._dice = DiceSource(_chain, _seed, *[lambda key, nonce: self._draw] * 2)
        hashes = {role: f"hash-{role}" for role in ("gm", "player", "spectator")}
        rules = msgspec.convert(rules or {}, self.system.rules)
        context = self.context()
        self._keep(
            creation_event(self.system, "Test", hashes, context, "", rules=rules, trusting=trusting)
        )
        self.gm, self.ann, self.spectator = self.state.all(Seat).values()
        self.bob = self.state.all(Seat)[self.do("invite", name="Bob").created]

    def _draw(self, sides):
        if self._script:
            face = self._script.popleft()
            assert 1 <= face <= sides, f"a d{sides} cannot show {face}"
            return face
        if self._random is None:
            raise _OutOfFacesError(sides)
        return self._random.randint(1, sides)

    def context(self, seq=None):
        number = next(self._numbers)
        target = self.log[seq - 1] if seq and seq <= len(self.log) else None
        return Context(f"{number:011x}exxxx", number, self._dice, None, f"hash-{number}", target)

    def _keep(self, event):
        """Through its stored form, so that every test also proves the event can be read back."""
        stored = self.codec.events.decode(encode(event))
        assert stored == event
        self.log.append(stored)
        self.state.apply(stored)
        if stored.seq > 1 and any(patch.kind == "rulebook" for patch in stored.patches or ()):
            self.codec = codec_at(self.state)
            self.system = self.codec.system

    def _decode(self, kind, fields):
        return self.codec.read(encode({"type": kind, "id": f"{next(self._numbers):016}", **fields}))

    def _decide(self, command, by, faces):
        self._script = deque(faces)
        context = self.context(getattr(command, "seq", None))
        return decide(self.system, self.state, by or self.gm, command, context)

    def send(self, kind, /, *, by=None, faces=(), **fields):
        """The command's event, now applied, or its refusal."""
        command = self._decode(kind, fields)
        if isinstance(command, Refused):
            return Refusal(command.code, command.message)
        result = self._decide(command, by, faces)
        assert not self._script, f"scripted dice left unrolled: {result}"
        if not isinstance(result, Refusal):
            self._keep(result)
        return result

    def do(self, kind, /, **fields):
        """The event of a command that must not be refused."""
        result = self.send(kind, **fields)
        assert not isinstance(result, Refusal), result
        return result

    def refused(self, kind, /, **fields):
        """The refusal of a command that must get one, and roll nothing."""
        result = self.send(kind, **fields)
        assert isinstance(result, Refusal), result
        return result

    def quote(self, kind, /, *, by=None, **fields):
        command = self._decode(kind, fields)
        assert not isinstance(command, Refused), command
        return finish(quote(self.system, self.state, by or self.gm, command, self.context()))

    def every_way(self, kind, /, *, by=None, **fields):
        """(event, chance) for every sequence of faces, none of them applied."""
        command = self._decode(kind, fields)
        paths = [((), Fraction(1))]
        while paths:
            faces, chance = paths.pop()
            try:
                yield self._decide(command, by, faces), chance
            except _OutOfFacesError as more:
                (sides,) = more.args
                paths += [((*faces, face), chance / sides) for face in range(1, sides + 1)]

    def add(self, name, *, owner=None, visibility="public", **sheet):
        """A new character's id."""
        owners = [owner.id] if owner else []
        event = self.do(
            "add_character", name=name, sheet=sheet, owners=owners, visibility=visibility
        )
        return event.character

    def ware(self, name, price, **fields):
        """The id of a new ware, in an open shop of its own."""
        shop = self.do("add_shop", name=f"{name} shop").created
        event = self.do("stock_shop", shop=shop, wares=[{"name": name, "price": price, **fields}])
        return next(patch.id for patch in event.patches if patch.kind == Ware.kind)

    def character(self, character):
        return self.state.all(Character)[character]

    def dossier(self, character):
        return self.state.all(Dossier)[character]

    def sheet(self, character):
        return self.dossier(character).sheet

    def items(self, holder):
        return [item for item in self.state.all(Item).values() if item.holder == holder]

    def pending(self):
        return list(self.state.all(Pending).values())

    def seen(self, event, seat):
        """The event as the JSON text that this seat is sent."""
        return encode(view(event, seat)).decode()


def modified(value):
    """A GM's ruling with one named modifier."""
    return {"modifiers": [{"name": "Ruling", "value": value}]}


def moves(event):
    """An event's changes as {(name, field): (before, after)}."""
    return {(c.name, c.field): (c.before, c.after) for c in event.changes or ()}


def notes(event, seat=None):
    """The texts of an event's notes, or of those that one seat sees."""
    return [note.text for note in (view(event, seat) if seat else event).notes or ()]


def snapshot(table, seat):
    """All that this seat is sent on joining, as JSON text."""
    return encode(list(visible_entities(table.state, seat))).decode()
