"""A table that checks every promise of the rules at every command."""

import itertools
import json
import random
from collections import Counter

from tests.invariants.moves import Inventor, requests_of, schema_of
from tests.invariants.secrets import Secrets, may_see
from tests.support.table import Table
from vttbridge.model.answers import Refusal
from vttbridge.model.audience import admits
from vttbridge.model.entities import Seat
from vttbridge.model.state import State
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Refused
from vttbridge.table.commands.shops import Listing
from vttbridge.table.views import ONLOOKER, restricted_audiences, view, visible_entities

TRIES = 8
WATCHED_SEATS = 5
REVERSALS = ("undo", "refund")
PERMANENT = ("undone", "revealed", "draw")


class Game(Table):
    def __init__(self, system, seed, *, trusting):
        super().__init__(system, trusting=trusting, seed=seed)
        self.words = (f"zq{n}x" for n in itertools.count())
        self.secrets, self.played = Secrets(), Counter()
        self.clients, self.gone, self.losses = {}, [], {}
        self.draws, self.luck = 0, None
        self._furnish()

    @property
    def commands(self):
        return requests_of(self.system, "command")

    def _furnish(self):
        shop = self.do("add_shop", name="Market").created
        wares = [{"name": name, "price": price} for name, price in self.system.starter_shop()]
        if wares:
            self.do("stock_shop", shop=shop, wares=wares)
        ann, bob = self.ann.id, self.bob.id
        cast = ([ann], "public"), ([bob], "public"), ([ann, bob], "public"), ([ann], "private")
        for owners, visibility in (*cast, ([], "gm")):
            self.attempt("add_character", self.gm, owners=owners, visibility=visibility)
        self.attempt(
            "award", self.gm, to=list(self.state.kinds["character"]), amount=30, each=False
        )

    def _draw(self, sides):
        """Runs of luck bring fumbles and criticals up often."""
        self.draws += 1
        if self.luck and self._random.random() < 0.7:
            return sides if self.luck == "high" else 1
        return super()._draw(sides)

    def context(self, seq=None):
        context = super().context(seq)
        context.listings = [Listing(*ware, stock=1) for ware in self.system.starter_shop()[:1]]
        return context

    def reseed(self, seed):
        self._random = chance = random.Random(f"{seed}/{next(self._numbers)}")
        self.luck = chance.choice((None, None, "high", "low"))
        return chance

    def seats(self, role):
        return [seat for seat in self.state.all(Seat).values() if seat.role == role]

    def sender(self, kind):
        by_player = 0.7 if self.commands[kind]["x-role"] == "player" else 0.02
        players = self.seats("player") if self._random.random() < by_player else []
        return self._random.choice(players or self.seats("gm"))

    def attempt(self, kind, seat=None, **given):
        """Make up such commands until one is accepted, and return its event if so."""
        for _ in range(TRIES if kind in self.commands else 0):
            by = seat or self.sender(kind)
            inventor = Inventor(self.system, self.state, by, self._random, self.words, self.gone)
            if event := self.play(kind, by, inventor.command(self.commands[kind], **given)):
                return event
        return None

    def play(self, kind, seat, fields):
        if isinstance(command := self._decode(kind, fields), Refused):
            return None
        before, draws = self.codec.encode_snapshot(self.state), self.draws
        quote = self.quote(kind, by=seat, **fields) if "x-quotable" in self.commands[kind] else None
        assert self.draws == draws, "a quote rolled"
        result = self._decide(command, seat, ())
        assert self.codec.encode_snapshot(self.state) == before, "deciding changed the table"
        story = f"{seat.name}: {kind} {fields} gave {result}"
        if quote:
            self._check_quote(quote, result, seat, fields, story)
        if seat.role != "gm":
            self._check_guesses(kind, seat, fields, result, story)
        if isinstance(result, Refusal):
            assert self.draws == draws, f"a refusal rolled. {story}"
            self._overhear(seat, fields, result)
            return None
        self._check_event(result, seat, fields, story)
        self._tell(result, seat, fields)
        if quote:
            self._overhear(seat, fields, quote)
        self.played[kind] += 1
        return result

    def _overhear(self, seat, fields, answer):
        if seat.role != "gm":
            self.secrets.learn_from_command(self.state, seat, seat, fields)
            self.secrets.check(seat, encode(answer).decode())

    def _check_quote(self, quote, result, seat, fields, story):
        story = f"{story}, quoted as {quote}"
        if isinstance(quote, Refusal):
            # A command that waits has not got as far as its price or its entered dice.
            early = "item" in fields or fields.get("haggle") or quote.code == "bad_ruling"
            waits = early and getattr(result, "type", "") == "pending"
            if quote.code != "too_many_outcomes" and not waits:
                assert isinstance(result, Refusal), story
                assert quote.code == result.code or result.code == "limit", story
        elif isinstance(result, Refusal):
            assert result.code == "limit", story
        elif result.type == "pending":
            assert quote.waits, story
        else:
            assert not quote.waits, story
            assert result.hours in [hours.amount for hours in quote.hours], story
            if quote.success:
                assert quote.success.exact != ("0" if result.success else "1"), story
            spreads = {(s.character, s.field, s.item): s.amounts for s in quote.changes}
            moved = {
                (c.character, c.field, c.item): c.after - c.before
                for c in view(result, seat).changes or ()
            }
            for score in {*spreads, *moved}:
                assert moved.get(score, 0) in [way.amount for way in spreads[score]], story

    def _check_guesses(self, kind, seat, fields, result, story):
        """Naming a hidden thing gets exactly what naming a missing one gets."""
        text = real = json.dumps(fields)
        for entity in self.state.entities():
            borrows_its_id = entity.kind in ("dossier", "call_target", "overlay")
            named = not borrows_its_id and f'"{entity.id}"' in text
            if named and may_see(self.state, seat, entity) is False:
                text = text.replace(f'"{entity.id}"', f'"no-{entity.id}"')
        if text != real:
            draws = self.draws
            other = self._decide(self._decode(kind, json.loads(text)), seat, ())
            self.draws = draws
            if isinstance(result, Refusal) or isinstance(other, Refusal):
                assert other == result, story

    def _check_event(self, event, seat, fields, story):
        assert not event.outcome.startswith("Void"), story
        public_dice = [r for r in event.rolls or () if r.dice and not (r.secret or r.entered)]
        assert bool(event.fair) == bool(public_dice), story
        assert not public_dice or event.audience is None, story
        # Onlookers check dice in the order drawn, so what they get must be the first of them.
        drawn = [(die.sides, die.face) for roll in public_dice for die in roll.dice]
        shown = [r for r in view(event, ONLOOKER).rolls or () if not (r.secret or r.entered)]
        checked = [(die.sides, die.face) for roll in shown for die in roll.dice]
        assert checked == drawn[: max(1, len(checked))], story
        # A seed opens all the secret dice of its event, so it goes only to those who have them.
        secret = [roll.dice for roll in event.rolls or () if roll.secret]
        assert sum(seed.dice for seed in event.seeds or ()) == sum(map(len, secret)), story
        for seen in (view(event, each) for each in (*self.seats("player"), ONLOOKER)):
            assert not seen.seeds or [r.dice for r in seen.rolls if r.secret] == secret, story
        for patch in event.patches or ():
            if patch.kind == "item" and patch.id in self.gone:
                assert event.type in REVERSALS, f"an item came back. {story}"
                self.gone.remove(patch.id)
            elif patch.kind == "item" and not patch.after:
                self.gone.append(patch.id)
            elif patch.kind == "pending" and not patch.before:
                lost = {(c.character, c.field): c.before - c.after for c in event.changes or ()}
                self.losses.setdefault(patch.id, lost)
        # In a game that is data, its author decides what a player may gain unasked.
        lenient = self.state.kinds["campaign"]["only"].trusting or self.state.kinds["rulebook"]
        if seat.role != "gm" and not lenient:
            # A choice may win back part of what the event that offered it took.
            lost = self.losses.get(fields.get("pending"), {})
            for change in event.changes or ():
                most = max(0, lost.get((change.character, change.field), 0))
                assert change.after - change.before <= most, f"a player raised a score. {story}"
            for patch in event.patches or ():
                funded = patch.kind == "character" or getattr(patch.after, "balance", None)
                assert patch.before or not funded, f"a player made Wealth. {story}"

    def _tell(self, event, sender, fields):
        state, secrets = self.state, self.secrets
        held = state.kinds["pending"].get(fields.get("pending"))
        asked = [(sender, fields)]
        if held and held.command:
            asked.append((state.all(Seat)[held.seat], held.command))
        outsiders = [*self.seats("player"), ONLOOKER]
        for seat, command in itertools.product(outsiders, asked):
            secrets.learn_from_command(state, seat, *command)
        self._keep(event)
        secrets.trace(fields, event)
        for seat in (*self.seats("player"), ONLOOKER):
            secrets.learn_from_table(state, seat)
        rings = restricted_audiences(event)
        frames = {(False,) * len(rings): self.seen(event, ONLOOKER)}
        for seat in itertools.islice(state.all(Seat).values(), WATCHED_SEATS):
            frame = self.seen(event, seat)
            self._follow(seat, json.loads(frame))
            if seat.role != "gm":
                secrets.check(seat, frame)
                secrets.check(seat, json.dumps(list(self.clients[seat.id].values())))
            shared = frames.setdefault(tuple(admits(ring, seat) for ring in rings), frame)
            assert frame == shared, "the server would send this seat the wrong frame"

    def _follow(self, seat, event):
        """A client that applies its patches holds what a fresh snapshot would give it."""
        entities = json.loads(encode(list(visible_entities(self.state, seat))))
        snapshot = {(entity["kind"], entity["id"]): entity for entity in entities}
        if event.get("access") or seat.id not in self.clients:
            self.clients[seat.id] = dict(snapshot)
        else:
            for patch in event.get("patches", ()):
                key = patch["kind"], patch["id"]
                if "after" in patch:
                    self.clients[seat.id][key] = patch["after"]
                else:
                    del self.clients[seat.id][key]
        assert self.clients[seat.id] == snapshot, event
        for entity in self.state.entities() if seat.role != "gm" else ():
            if entity.kind != "ware" and (due := may_see(self.state, seat, entity)) is not None:
                assert ((entity.kind, entity.id) in snapshot) == due, entity

    def contents(self):
        return {(e.kind, e.id): e for e in self.state.entities() if e.kind not in PERMANENT}

    def check_table(self):
        kinds = self.state.kinds
        sheet_fields = schema_of(self.system)["$defs"]["Sheet"]["properties"]
        assert kinds["character"].keys() == kinds["dossier"].keys()
        for character in kinds["character"].values():
            sheet = self.sheet(character.id)
            assert character.scores == self.system.scores_of(sheet), character
            for field, score in character.scores.items():
                assert score >= sheet_fields.get(field, {}).get("minimum", score), character
            rules = kinds["campaign"]["only"].rules
            assert character.condition == self.system.condition(sheet, rules)
            assert set(character.owners) <= kinds["seat"].keys()
        for item in kinds["item"].values():
            assert item.holder in (*kinds["character"], "party")
            assert (item.balance or 0) >= 0
        for ware in kinds["ware"].values():
            assert ware.shop in kinds["shop"]
            assert (ware.stock or 0) >= 0
        assert kinds["call_target"].keys() <= kinds["pending"].keys()
        for saved in kinds["saved_roll"].values():
            assert saved.owner in (*kinds["character"], *kinds["seat"])
        for pending in kinds["pending"].values():
            assert {pending.character, *pending.waiting} <= {None, *kinds["character"]}
            assert pending.seat in (None, *kinds["seat"])

    def check_replay(self):
        replayed = State()
        for event in self.log:
            replayed.apply(event)
        live = self.codec.encode_snapshot(self.state)
        for state in (replayed, self.codec.decode_snapshot(live)):
            assert self.codec.encode_snapshot(state) == live
            order = [{k: list(v) for k, v in s.children.items()} for s in (state, self.state)]
            assert order[0] == order[1]
