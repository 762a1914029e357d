"""The Logistics Phase: one test for each asset in service. The Virgin Expanse, "Upkeep".

The text gives no figures and no result for a failure, so those are our own.
"""

from functools import partial
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE, GM_ONLY, narrowed
from vttbridge.model.commands import Act, Command
from vttbridge.model.draft import insiders, onlookers, secrecy
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.events import LedgerLine
from vttbridge.model.fields import CharacterId, Input, ItemId, Role
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import put_item
from vttbridge.model.stages import Stage
from vttbridge.systems.virgin_expanse import prices
from vttbridge.systems.virgin_expanse.dice import Reading, credit_dice, wealth_test
from vttbridge.systems.virgin_expanse.setbacks import bring_mishap, close_missed_deals, offer_rescue
from vttbridge.systems.virgin_expanse.structs import (
    LOGISTICS,
    Asset,
    Detail,
    ExpanseTurn,
    Hulk,
    MissedUpkeep,
    Price,
    UpkeepStatus,
)

MAX_TESTS = 500

Holding = Item[Price, Detail]


def standing(item: Holding) -> Asset:
    """An item's upkeep status. Hulks, and unpriced, personal or borrowed goods, start exempt."""
    if isinstance(item.detail, Asset):
        return item.detail
    free = item.detail or item.price is None or item.price.personal or item.borrowed
    return Asset("exempt" if free else "due")


def _set_status(turn: ExpanseTurn, item: Holding, status: UpkeepStatus) -> None:
    put_item(turn, replace(item, detail=replace(standing(item), upkeep=status)))


def lapse(turn: ExpanseTurn, item_id: str) -> None:
    """Take an asset out of service, unless it has gone or been exempted since its test."""
    item = turn.draft.get(Item, item_id)
    if item and standing(item).upkeep == "due":
        _set_status(turn, item, "lapsed")
        turn.card.private_note(f"{item.name} lapses.", turn.draft.audience_of(item))


def check_settled(turn: ExpanseTurn, item: Holding) -> None:
    """Part of a stack, once moved, would not lapse with the rest."""
    message = f"The missed upkeep of {item.name} is not settled yet."
    for pending in turn.choices():
        if isinstance(pending.choice, MissedUpkeep) and pending.choice.item == item.id:
            if turn.actor.sees(pending):
                turn.forbid("choice_pending", message, audience=turn.draft.audience_of(pending))
            else:
                turn.card.private_note(message, GM_ONLY)


def _due(turn: ExpanseTurn, holder: str) -> list[Holding]:
    return [
        item for item in turn.actor.items(holder) if item.price and standing(item).upkeep == "due"
    ]


def _test(turn: ExpanseTurn, payer: Character, item: Holding, kept: int) -> bool:
    """One asset's test. It is at -1 for every Wealth / 5 assets already `kept` this cycle."""
    assert item.price
    goods = prices.modifiers(
        prices.lot_price(item.price, item.quantity), turn.rules, rebuilt=standing(item).rebuilt
    )
    sheet = turn.sheet(payer)
    earlier = kept // max(1, sheet.wealth // 5)
    parts = [
        ("Wealth", sheet.wealth),
        *goods,
        ("Earlier upkeep", -earlier),
        ("Strain", -sheet.strain),
    ]
    target = sum(value for _, value in parts) + turn.ruled()
    audience = narrowed(turn.draft.audience_of(item), onlookers(payer))
    reading = wealth_test(turn, payer, f"{payer.name}'s upkeep of {item.name}", target, audience)
    result = "kept" if reading.passed else "not kept up"
    turn.card.private_note(f"{payer.name}'s {item.name}: {result}.", audience)
    price = turn.system.price_text(item.price)
    line = LedgerLine("kept", item.name, item.holder, "", item.quantity, price, audience=audience)
    turn.card.goods.append(line if reading.passed else replace(line, result="unkept"))
    turn.card.success = reading.passed
    working = ", ".join(f"{name} {value:+}" for name, value in parts if value)
    detail = f"{item.name}: {working}. {_follow_up(turn, payer, item, reading)}"
    turn.card.private_note(detail.strip(), narrowed(audience, insiders(payer)))
    return reading.passed


def _follow_up(turn: ExpanseTurn, payer: Character, item: Holding, reading: Reading) -> str:
    """Apply a test's result, and return the detail that only the payer's players and the GM see."""
    gm_only = item.secret and item.holder == PARTY
    miss = MissedUpkeep(reading.short, item.id, item.secret)
    if reading.passed:
        return "A critical brings a benefit." if reading.grade == "critical" else ""
    if reading.grade == "fumble":
        bring_mishap(turn, payer, item.name, secret=item.secret, gm_only=gm_only)
        lapse(turn, item.id)
        return "A fumble brings a mishap."
    if offer_rescue(turn, payer, item.name, miss, gm_only=gm_only):
        return f"Missed by {reading.short}: it lapses unless rescued."
    lapse(turn, item.id)
    return f"Missed by {reading.short}."


def _keep_up(payer: Character, item: Holding, turn: ExpanseTurn, kept: int | None) -> int:
    """Hands on how many of the payer's assets have been kept so far."""
    return (kept or 0) + _test(turn, payer, item, kept or 0)


class RunUpkeep(Act, frozen=True):
    """Roll this cycle's upkeep for everyone's assets."""

    hints = Hints("Roll upkeep")
    role: ClassVar[Role] = "gm"
    party_payer: Annotated[CharacterId | None, Input("Who keeps up the party's assets")] = None

    def perform(self, turn: ExpanseTurn) -> None:
        if turn.clock.phase == LOGISTICS:
            raise RefusedError("wrong_phase", "This cycle's upkeep is done. Start a new cycle.")
        assets = {character.id: _due(turn, character.id) for character in turn.draft.all(Character)}
        if shared := _due(turn, PARTY):
            if not self.party_payer and len(assets) != 1:
                raise RefusedError("bad_request", "Choose who keeps up the party's assets.")
            assets[turn.actor.find(Character, self.party_payer or next(iter(assets))).id] += shared
        at_most(MAX_TESTS, sum(map(len, assets.values())), "upkeep tests a cycle, so exempt some")
        turn.draft.put(replace(turn.clock, phase=LOGISTICS))
        turn.card.show("The Logistics Phase", EVERYONE)
        turn.card.note("The upkeep numbers are vttbridge's own, not the game's.", mark="ours")
        credit_dice(turn)
        turn.ruled()
        # Goods rescued after this would skip the cycle's upkeep.
        close_missed_deals(turn)
        stages = []
        for payer_id, held in assets.items():
            payer = turn.draft.stored(Character, payer_id)
            # Secret assets go last, or their penalty would show in the results of public ones.
            for item in sorted(held, key=secrecy):
                label = f"{payer.name} keeps up {item.name}"
                stages.append(Stage(payer, partial(_keep_up, payer, item), forecast=label))
        turn.play_stages(stages)
        turn.card.conclude("Upkeep is rolled")


class SetUpkeep(Command, frozen=True):
    """Exempt an asset from upkeep, let it lapse, or put it back in service."""

    hints = Hints("Upkeep")
    item: ItemId
    upkeep: UpkeepStatus

    def perform(self, turn: ExpanseTurn) -> None:
        item = turn.actor.find(Item, self.item)
        if item.price is None or isinstance(item.detail, Hulk):
            raise RefusedError("bad_request", "Hulks and things with no price have no upkeep.")
        turn.card.about(turn.draft.get(Character, item.holder), f"Upkeep of {item.name}")
        turn.card.restrict(turn.draft.audience_of(item))
        _set_status(turn, item, self.upkeep)
        turn.card.conclude(self.upkeep.capitalize())
