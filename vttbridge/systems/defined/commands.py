"""The commands of a defined game: one for each action, and those that every such game has."""

from typing import Any, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act, Command, Tagged
from vttbridge.model.downtime import bar_retry, check_retry
from vttbridge.model.draft import onlookers
from vttbridge.model.entities import Character, Pending, Prompt, Ware
from vttbridge.model.fields import ItemId, OwnCharacterId, PendingId, Role
from vttbridge.model.inventory import (
    SomeOrAll,
    check_disposable,
    item_of,
    named,
    part_of,
    take_away,
)
from vttbridge.model.shopping import Order, Secret, buyer_of, check_deliverable, deliver, helpers_of
from vttbridge.model.stages import Stage
from vttbridge.model.turn import AnyTurn
from vttbridge.systems.defined.definition import MAX_HOURS
from vttbridge.systems.defined.fields import Values
from vttbridge.systems.defined.game import Game, wire_name
from vttbridge.systems.defined.helping import cost_of_helping
from vttbridge.systems.defined.interpreter import Play, conclude, party_of, put_party
from vttbridge.systems.defined.procedure import Line, Procedure, Result

MAX_PLAYS = 1000
"""How often one command may play an action: once for each character, each time that it is due."""
_BOUGHT, _DONE = ("Not bought", "Bought"), ("Failed", "Done")


class FollowUp(Tagged, frozen=True):
    """An outcome's open choices. `before` and `after` hold the groups of fields that it changed."""

    actions: tuple[str, ...]
    earlier: dict[str, int]
    before: dict[str, Values]
    after: dict[str, Values]
    order: Order[Values] | None = None
    price: Values | None = None
    secret: bool = False
    goods: str = ""
    helper: str | None = None


def game_of(turn: AnyTurn) -> Game:
    game: Game = turn.system.game  # type: ignore[attr-defined]
    return game


def buy(turn: AnyTurn, order: Order[Values], options: Values) -> None:
    if (procedure := game_of(turn).buying) is None:
        raise RefusedError("not_allowed", "Nothing is bought in this game.")
    buyer, helper = buyer_of(turn, order), helpers_of(turn, order)[0] if order.helpers else None
    if helper:
        turn.card.restrict(onlookers(helper))
    check_retry(turn, buyer, order.name)
    counts = {"quantity": order.quantity}
    play = Play(turn, procedure, buyer, options, price=order.price, helper=helper, counts=counts)
    if helper:
        cost = cost_of_helping(game_of(turn), play.facts.start, public=onlookers(buyer) is None)
        turn.warn_helper(helper, cost)
    result = _play(turn, play, buyer)
    conclude(turn, result, _BOUGHT)
    turn.card.success = bought = _deliver(turn, play, result, order)
    _offer(turn, play, result, buyer, None if bought else order, order.goods)


def _play(turn: AnyTurn, play: Play, who: Character) -> Result:
    play.ask()
    close_choices(turn, who)
    return play.resolve()


def _deliver(turn: AnyTurn, play: Play, result: Result, order: Order[Values]) -> bool:
    quantity = order.quantity if result.quantity is None else result.quantity
    if result.retry_after > 0:
        bar_retry(turn, buyer_of(turn, order), order.name, min(result.retry_after, MAX_HOURS))
    if (ware := turn.draft.get(Ware, order.ware or "")) and ware.stock:
        quantity = min(quantity, max(ware.stock, order.quantity))
    if not result.outcome.success or quantity < 1:
        return False
    score = game_of(turn).main_score
    paid = max(0, score(play.facts.start["sheet"]) - score(result.now["sheet"]))
    deliver(turn, replace(order, quantity=quantity), paid)
    return True


def close_choices(turn: AnyTurn, who: Character | None) -> None:
    """A choice lasts until its character next acts, or it could be kept for a better moment."""
    stored = turn.draft.state.all(Pending)
    for pending in turn.choices(who) if stored else ():
        # Those from earlier lines of the same shopping list stay.
        if pending.id in stored:
            turn.draft.remove(pending)
            text = f"“{pending.title}” can no longer be answered."
            turn.card.private_note(text, turn.draft.audience_of(pending))


def _offer(
    turn: AnyTurn,
    play: Play,
    result: Result,
    who: Character,
    order: Order[Values] | None = None,
    goods: str = "",
) -> None:
    if not result.outcome.choices:
        return
    game, start = game_of(turn), play.facts.start
    facts = play.facts.anew()
    facts.start = {**result.now, "counts": {**start["counts"], **result.earlier}}
    offered = [game.actions[name] for name in result.outcome.choices]
    actions = [p.action for p in offered if p.action and p.offered(facts)]
    if not actions:
        return
    changed = [group for group, before in result.before.items() if result.now[group] != before]
    follow_up = FollowUp(
        tuple(action.id for action in actions),
        result.earlier,
        {group: result.before[group] for group in changed},
        {group: result.now[group] for group in changed},
        order,
        start["price"],
        turn.card.audience is not None,
        goods,
        play.helper.id if play.helper else None,
    )
    prompts = [
        Prompt(a.label, {"type": wire_name(a.id)}, form=bool(a.inputs), gm_only=a.who == "gm")
        for a in actions
    ]
    title = f"{who.name} and {order.name}" if order else turn.card.title
    leave = Prompt("Leave it", {"type": "leave_choice"})
    turn.offer_choice(who, title, result.text.text, follow_up, [*prompts, leave])


class ActionCommand(Act, frozen=True, kw_only=True):
    """Its subclasses are made from a definition, and give `options` the action's inputs."""

    action: ClassVar[str]
    on: ClassVar[str]

    @property
    def inputs(self) -> Values | None:
        return getattr(self, "options", None)

    def procedure(self, turn: AnyTurn) -> Procedure:
        # The game may have been edited since this command was read.
        procedure = game_of(turn).actions.get(self.action)
        if not (procedure and procedure.action and procedure.on == self.on):
            raise RefusedError("stale", "The game's rules have just changed. Try again.")
        return procedure


def _title(procedure: Procedure, who: Character, goods: str = "") -> str:
    assert procedure.action
    verb = procedure.action.verb
    start = f"{who.name} {verb}" if verb else f"{who.name}: {procedure.action.label}"
    return f"{start}{' ' if verb else ', '}{goods}" if goods else start


class OnCharacter(ActionCommand, frozen=True, kw_only=True):
    on: ClassVar[str] = "character"
    character: OwnCharacterId
    secret: Secret = False

    def perform(self, turn: AnyTurn) -> None:
        procedure, who = self.procedure(turn), turn.own_character(self.character)
        turn.card.about(who, _title(procedure, who), secret=self.secret)
        play = Play(turn, procedure, who, self.inputs)
        conclude(turn, result := _play(turn, play, who), _DONE)
        _offer(turn, play, result, who)


class OnItem(ActionCommand, frozen=True, kw_only=True):
    on: ClassVar[str] = "item"
    character: OwnCharacterId
    item: ItemId
    quantity: SomeOrAll = None
    secret: Secret = False

    def perform(self, turn: AnyTurn) -> None:
        procedure, who = self.procedure(turn), turn.own_character(self.character)
        if (self.quantity or 1) > 1 and not procedure.counts_goods:
            raise RefusedError("bad_request", "This game does that with one thing at a time.")
        quantity = self.quantity if procedure.counts_goods else 1
        item = part_of(item_of(turn, who, self.item), quantity)
        procedure.check_priced(item)
        goods = named(item)
        turn.card.about(who, _title(procedure, who, goods), secret=self.secret)
        if takes := procedure.action and procedure.action.takes_item:
            check_disposable(turn, item)
        counts = {"quantity": item.quantity, "paid": item.paid or 0}
        play = Play(turn, procedure, who, self.inputs, price=item.price, counts=counts)
        conclude(turn, result := _play(turn, play, who), _DONE)
        if takes and result.outcome.success is not False:
            take_away(turn, item)
        _offer(turn, play, result, who)


class OnChoice(ActionCommand, frozen=True, kw_only=True):
    on: ClassVar[str] = "choice"
    pending: PendingId

    def perform(self, turn: AnyTurn) -> None:
        procedure, words = self.procedure(turn), game_of(turn).words
        who, open_choice = turn.take_choice(self.pending, FollowUp)
        if self.action not in open_choice.actions:
            raise RefusedError("wrong_stage", "That is not one of this choice's answers.")
        order = open_choice.order
        turn.card.about(who, _title(procedure, who, open_choice.goods), secret=open_choice.secret)
        if helper := turn.draft.get(Character, open_choice.helper or ""):
            turn.card.restrict(onlookers(helper))
        if order and any(outcome.success for outcome in procedure.steps.outcomes):
            check_deliverable(turn, order)
        if procedure.action and procedure.action.instead:
            before, after = open_choice.before, open_choice.after
            if "sheet" in before:
                turn.set_sheet(
                    who, game_of(turn).taken_back(turn.sheet(who), before["sheet"], after["sheet"])
                )
            if "party" in before:
                party = words.party.taken_back(
                    party_of(turn, words), before["party"], after["party"]
                )
                put_party(turn, words, party)
        counts = {**open_choice.earlier, "quantity": order.quantity if order else 1}
        play = Play(
            turn, procedure, who, self.inputs, price=open_choice.price, helper=helper, counts=counts
        )
        play.ask()
        conclude(turn, result := play.resolve(), _BOUGHT if order else _DONE)
        bought = order and _deliver(turn, play, result, order)
        _offer(turn, play, result, who, None if bought else order, open_choice.goods)


class LeaveChoice(Command, frozen=True):
    """Let a result stand as it is."""

    role: ClassVar[Role] = "player"
    pending: PendingId

    def perform(self, turn: AnyTurn) -> None:
        title = turn.actor.find(Pending, self.pending).title
        who, _ = turn.take_choice(self.pending, FollowUp)
        turn.card.about(who, title, secret=True)
        turn.card.conclude("Left as it is")


class OnParty(ActionCommand, frozen=True, kw_only=True):
    on: ClassVar[str] = "party"

    def perform(self, turn: AnyTurn) -> None:
        procedure = self.procedure(turn)
        _begin(turn, procedure)
        play = Play(turn, procedure, None, self.inputs)
        play.ask()
        conclude(turn, play.resolve(), _DONE)


class OnEveryone(ActionCommand, frozen=True, kw_only=True):
    on: ClassVar[str] = "everyone"

    def perform(self, turn: AnyTurn) -> None:
        procedure = self.procedure(turn)
        _begin(turn, procedure)
        play_for_everyone(turn, procedure, self.inputs)
        turn.card.conclude("Done")


def _begin(turn: AnyTurn, procedure: Procedure) -> None:
    assert procedure.action
    turn.card.show(procedure.action.label, EVERYONE)
    end_period(turn, procedure)


def end_period(turn: AnyTurn, procedure: Procedure) -> None:
    if procedure.action and procedure.action.ends_period:
        turn.draft.put(replace(turn.clock, period=turn.clock.period + 1))
        close_choices(turn, None)


def play_for_everyone(turn: AnyTurn, procedure: Procedure, options: Values | None) -> None:
    """Hidden characters go last, so that what they do to the party shows in no public line."""
    characters = turn.draft.all(Character)
    at_most(MAX_PLAYS, len(characters), "characters in one action")
    if procedure.takes_ruling:
        turn.ruled()
    ordered = sorted(characters, key=lambda character: character.visibility != "public")
    stages = [Stage.plain(who, _play_for_one, procedure, who, options) for who in ordered]
    if stages:
        turn.play_stages([*stages, Stage.plain(ordered[-1], _change_party, procedure, options)])
    else:
        _change_party(turn, procedure, options)


def _play_for_one(
    turn: AnyTurn, procedure: Procedure, who: Character, options: Values | None
) -> None:
    play = Play(turn, procedure, who, options, prefix=f"{who.name}: ")
    if not play.passes_gates():
        return
    if any(outcome.choices for outcome in procedure.steps.outcomes):
        close_choices(turn, who)
    result = play.resolve()
    play.note(Line(result.text.text, result.text.private))
    _offer(turn, play, result, who)


def _change_party(turn: AnyTurn, procedure: Procedure, options: Values | None) -> None:
    facts = Play(turn, procedure, None, options).facts.anew()
    facts.now = {**facts.start, "party": facts.start["party"].copy()}
    for apply in procedure.party_effects:
        apply(facts)
    put_party(turn, procedure.scope.vocabulary, facts.now["party"])


BASES: dict[str, Any] = {
    base.on: base for base in (OnCharacter, OnItem, OnChoice, OnParty, OnEveryone)
}
