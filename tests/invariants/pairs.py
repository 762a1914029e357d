"""Two tables that differ only in secrets, played side by side. Bob and a spectator are outside."""

import itertools
import json
import random
import re
from collections import Counter

from msgspec.structs import replace

from tests.invariants.moves import Inventor, requests_of, schema_of
from tests.invariants.secrets import may_see
from tests.support.table import Table, snapshot
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.context import Context
from vttbridge.model.entities import Shop
from vttbridge.model.events import Event, Patch
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Refused
from vttbridge.table.browse import describe_ware, search
from vttbridge.table.decide import decide
from vttbridge.table.public_odds import purchase_odds, ware_odds
from vttbridge.table.quote import quote
from vttbridge.table.steps import finish

ID = re.compile(r'"([0-9a-f]{14})"')
ONE_OF_MANY_CHECKS = re.compile(
    r"(: \+\d+ Wealth|gains \d+ Wealth|: no gain|kept( up)?"
    r"|: (Skipped|Bought.*|Can't afford.*))\.?$"
)
# These change who is outside, or name an event by a number that means another in each table.
UNPLAYED = {
    "invite",
    "reissue",
    "revoke",
    "pair_code",
    "admit",
    "claim_character",
    "edit_character",
    "remove_character",
    "edit_game",
    "undo",
    "refund",
    "reveal",
    "take_off_stream",
    # It is silent, and meant to stop a draw from being used.
    "clear_draws",
}
# The docs name these as showing in play: each decides whether a public roll is made at all.
SHOWING = {
    "employed",
    "always_rolls",
    "amount",
    "outfitting",
    "level",
    "barred_until",
    "activities",
}
DICE_FIELDS = ("fair", "anchors", "seed_hashes", "seeds", "rolls")
AIRABLE = ("ware", "shop", "item", "pending")


def scored(frame):
    return {change["character"].replace("party", "only") for change in frame.get("changes", ())}


def with_scores(system, sheet, scores):
    if not isinstance(sheet, dict):
        return replace(sheet, **scores)
    for name, score in scores.items():
        if name == "purse":
            sheet = system.game.raised(sheet, name, score - system.scores_of(sheet)[name])
        else:
            sheet = {**sheet, name: system.game.scores[name].of_number(score)}
    return sheet


def result(frame):
    """What is public even if a secret brought it about: success, scores and what goods cost."""
    paid = [patch.get("after", {}).get("paid") for patch in frame.get("patches", ())]
    checks = [note for note in frame.get("notes", ()) if ONE_OF_MANY_CHECKS.search(note["text"])]
    paid.append(frame.get("outcome") if frame["type"] == "sell_loot" else None)
    return frame.get("success"), frame.get("changes"), paid, checks


class Twin(Table):
    """At each step, both tables get the same event id and the same dice."""

    step = 0

    def __init__(self, system, seed):
        super().__init__(system, trusting=seed % 2 == 1)
        self._dice = replace(
            self._dice, secret_draw=self._secret_draw, public_draw=self._public_draw
        )

    def _secret_draw(self, seed, nonce):
        # Not a stream, which one table's extra secret roll would shift.
        return lambda sides: random.Random(self.step).randint(1, sides)

    @staticmethod
    def _public_draw(link, nonce):
        chance = random.Random(nonce)
        return lambda sides: chance.randint(1, sides)

    def context(self, seq=None):
        if not self.step:
            return super().context(seq)
        return Context(f"{self.step:011x}sxxxx", self.step, self._dice)

    def read(self, kind, fields):
        return self.codec.read(encode({"type": kind, "id": f"{self.step:016}", **fields}))

    def decide(self, seat, command):
        return decide(self.system, self.state, seat, command, self.context())

    def frames(self, event):
        return [self.seen(event, seat) for seat in (self.bob, self.spectator)]

    def is_silent(self, event):
        """Whether outsiders learn only that something happened, and any new scores."""
        if not isinstance(event, Event):
            return False
        wares = [w for p in event.patches or () if p.kind == "ware" for w in (p.before, p.after)]
        return not any(w and may_see(self.state, self.bob, w) for w in wares) and all(
            frame["type"] == "hidden"
            and {p["id"] for p in frame.get("patches", ())} == scored(frame)
            for frame in map(json.loads, self.frames(event))
        )

    def hidden_goods(self, entity_id):
        """All that airing the ware, shop, item or request with this id would show, ids aside."""
        kinds = self.state.kinds
        ware, shop, item, pending = (kinds[k].get(entity_id) for k in AIRABLE)
        wares = list(self.state.children.get(entity_id, {}).values()) if shop else []
        held = [ware, ware and kinds["shop"][ware.shop], shop, wares, pending]
        return ID.sub("", encode([*held, item and replace(item, lien=None)]).decode())

    def public_odds(self, event):
        """Of an event that is not kept yet."""
        if event.type == "show_ware":
            return finish(ware_odds(self.system, self.state, self.state, event, self.context()))
        return finish(purchase_odds(self.system, self.state, event, self.context()))

    def shop_page(self, seat, shop, buyer):
        try:
            wares = finish(search(self.system, self.state, seat, shop))
        except RefusedError as refused:
            return refused.refusal
        return [
            finish(describe_ware(self.system, self.state, seat, w, buyer, self.context()))
            for w in wares
        ]


class Pair:
    def __init__(self, system, seed):
        self.chance = random.Random(f"{getattr(system, 'name', system)}/{seed}")
        self.tables = [Twin(system, seed), Twin(system, seed)]
        self.commands = {
            kind: form
            for kind, form in requests_of(system, "command").items()
            if kind not in UNPLAYED
        }
        self.words = (f"zq{n}x" for n in itertools.count())
        self.steps = itertools.count(seed * 100_000 + 1)
        self.tally = Counter()
        # Ids are random, so one table's may stand for the other's, if it always does.
        self.ids = [{}, {}]
        self._furnish()

    def _furnish(self):
        table = self.tables[0]
        starter = list(table.system.starter_shop()) or [("Goods", {})]
        stocks = zip(self.chance.choices(starter, k=3), (None, None, 3), strict=True)
        wares = [{"name": name, "price": price, "stock": n} for (name, price), n in stocks]
        ann, bob = [table.ann.id], [table.bob.id]
        for owners, visibility in (ann, "public"), (bob, "public"), (ann, "private"), ([], "gm"):
            sheets = [self._sheet(), self._sheet()]
            coins = table.system.game.words.currency.coins if "purse" in table.system.scores else ()
            shown = {*table.system.scores, *SHOWING, *(coin.id for coin in coins)}
            same = shown if visibility == "public" else set()
            for field in sheets[0].keys() | sheets[1].keys() if owners == bob else same:
                sheets[1].pop(field, None)
                sheets[1].update({field: sheets[0][field]} if field in sheets[0] else {})
            name = next(self.words)
            for twin, sheet in zip(self.tables, sheets, strict=True):
                twin.do(
                    "add_character", name=name, sheet=sheet, owners=owners, visibility=visibility
                )
        for twin in self.tables:
            twin.do("stock_shop", shop=twin.do("add_shop", name="Market").created, wares=wares)

    def _other_id(self, one):
        taken = one in self.ids[1 - self.side]
        return self.ids[self.side].get(one, "missing" if taken else one)

    def _inventor(self, table, seat):
        return Inventor(table.system, table.state, seat, self.chance, self.words)

    def _sheet(self):
        table = self.tables[0]
        while True:
            sheet = self._inventor(table, table.gm).value(schema_of(table.system)["$defs"]["Sheet"])
            if not table.state.kinds["rulebook"]:
                sheet.update({score: self.chance.randint(4, 14) for score in table.system.scores})
            if not isinstance(table.read("add_character", {"name": "x", "sheet": sheet}), Refused):
                return sheet

    def _invent(self, table):
        """A command's kind, its sender and its fields. Purchases and answers come up most."""
        chance, given = self.chance, {}
        weights = [4 if "x-quotable" in form else 1 for form in self.commands.values()]
        kind = chance.choice(
            ["buy", "give_item", *chance.choices(list(self.commands), weights, k=3)]
        )
        if table.pending() and chance.random() < 0.3:
            pending = chance.choice(table.pending())
            given = dict(chance.choice(pending.prompts).command) if pending.prompts else {}
            usual = "answer_call" if pending.call else "approve"
            kind, given["pending"] = given.pop("type", usual), pending.id
        form = self.commands[kind]
        seat = chance.choice([table.gm, *[table.ann, table.bob] * (form["x-role"] == "player")])
        fields = self._inventor(table, seat).command(form, **given)
        # Dice that the GM enters go to the rolls in order, secret ones included.
        (fields.get("ruling") or {}).pop("faces", None)
        return kind, seat, fields

    def play(self):
        step, self.side = next(self.steps), self.chance.randrange(2)
        first, second = self.tables[self.side], self.tables[1 - self.side]
        first.step = second.step = step
        kind, seat, fields = self._invent(first)
        translated = ID.sub(lambda m: f'"{self._other_id(m[1])}"', json.dumps(fields))
        commands = first.read(kind, fields), second.read(kind, json.loads(translated))
        if isinstance(commands[0], Refused):
            return
        self.story = f"{seat.name}: {kind} {fields}"
        both = list(zip((first, second), commands, strict=True))
        results = [table.decide(seat, command) for table, command in both]
        if seat == first.bob:
            self._same(
                "quotes", [finish(quote(t.system, t.state, seat, c, t.context())) for t, c in both]
            )
            self._same("refusals", [r if isinstance(r, Refusal) else None for r in results])
        if first.is_silent(results[0]):
            self._keep_secret(first, second, results[0])
        elif any(isinstance(r, Refusal) for r in results) or second.is_silent(results[1]):
            return
        elif seat != first.bob and [r.type for r in results].count("pending") == 1:
            # With an appeal, what would be refused at one table waits there instead.
            return
        elif seat == first.bob or not self._reveals(first, second, fields, results):
            self._play_in_both(first, second, results)
        self._look_around(first, second)

    def _reveals(self, first, second, fields, events):
        """Whether an insider chooses to show Bob a secret: by airing it, or by asking his help."""
        for table, event in zip((first, second), events, strict=True):
            subject = table.state.kinds["character"].get(event.character)
            if subject and table.bob.id in set(event.audience or ()) - set(subject.owners):
                return True
        return any(
            first.hidden_goods(one) != second.hidden_goods(self._other_id(one))
            for one in ID.findall(json.dumps(fields))
        )

    def _keep_secret(self, first, second, event):
        """It happens at one table. At the other, another secret leaves the same scores."""
        other = second.decide(
            second.gm, second.read("roll", {"formula": "1d6", "visibility": "gm"})
        )
        other.patches = []
        for patch in json.loads(first.frames(event)[0]).get("patches", ()):
            if patch["kind"] == "party":
                other.patches += [p for p in event.patches if p.kind == "party"]
                continue
            character = next(
                p.after for p in event.patches if (p.kind, p.id) == ("character", patch["id"])
            )
            dossier = second.dossier(self._other_id(character.id))
            dossier = replace(
                dossier, sheet=with_scores(second.system, dossier.sheet, character.scores)
            )
            for entity in (replace(character, id=dossier.id), dossier):
                other.patches.append(Patch(entity.kind, entity.id, after=entity))
        # Whatever it was, and whether it rolled or not, it announces what a secret roll does.
        hidden = [json.loads(t.frames(e)[0]) for t, e in ((first, event), (second, other))]
        self._same("commitments", [[h.get(k) for k in DICE_FIELDS] for h in hidden])
        first._keep(event)
        second._keep(other)
        self.tally["secrets"] += 1

    def _play_in_both(self, first, second, events):
        frames = [first.frames(events[0]), second.frames(events[1])]
        cards = [json.loads(seen[1]) for seen in frames]
        alike = result(cards[0]) == result(cards[1])
        # A secret may have a list skip a line, and the card says that it did.
        if events[0].audience is None and (alike or events[0].type != "buy_list"):
            self._same("odds", [first.public_odds(events[0]), second.public_odds(events[1])])
        if not alike:
            # A secret may tip a result. What led up to it must still look the same.
            opening = [(c["type"], c.get("character") and c.get("rolls", [])[:1]) for c in cards]
            self._same("openings", opening)
            return
        self._same("events", [list(map(json.loads, seen)) for seen in frames])
        first._keep(events[0])
        second._keep(events[1])

    def _look_around(self, *tables):
        for seat in (tables[0].bob, tables[0].spectator):
            self._same("snapshots", [json.loads(snapshot(table, seat)) for table in tables])
        shop = self.chance.choice([*tables[0].state.all(Shop), "missing"])
        buyer = self.chance.choice([*tables[0].state.kinds["character"], None])
        self._same("shop pages", [table.shop_page(table.bob, shop, buyer) for table in tables])

    def _same(self, what, answers):
        texts = [encode(answer).decode() for answer in answers]
        story = f"The {what} differ after {self.story}\n{texts[0]}\n{texts[1]}"
        assert ID.sub("", texts[0]) == ID.sub("", texts[1]), story
        for one, other in zip(*map(ID.findall, texts), strict=True):
            assert self.ids[self.side].setdefault(one, other) == other, story
            assert self.ids[1 - self.side].setdefault(other, one) == one, story
        self.tally[what] += 1
