"""Trying out a game's definition at a table that exists only for the purpose."""

from typing import Any, cast

from msgspec.structs import replace

from vttbridge.model.answers import Quote, Refusal, RefusedError, not_found
from vttbridge.model.context import Context, DiceSource
from vttbridge.model.entities import (
    ONLY,
    Campaign,
    Character,
    Clock,
    Dossier,
    Party,
    Rulebook,
    Seat,
)
from vttbridge.model.shopping import Goods
from vttbridge.model.state import State
from vttbridge.protocol import messages as m
from vttbridge.systems import PRESETS, defined
from vttbridge.table.commands.purchases import Buy
from vttbridge.table.quote import quote
from vttbridge.table.steps import Steps

_GM = Seat("gm", "GM", "gm")
_NO_DICE = Context("", 0, cast("DiceSource", None))
"""A quote draws none."""


def check_game(query: m.CheckGame, table: State | None) -> Steps[m.GameCheck]:
    if sum(source is not None for source in (query.definition, query.toml, query.preset)) > 1:
        raise RefusedError("bad_request", "Give one of a definition, a file's text or a preset.")
    answer = m.GameCheck([])
    try:
        definition = defined.read_definition(_source(query, table))
        if query.definition is None:
            answer = replace(answer, definition=defined.plain(definition))
        # A file can hold unfinished work, so mistakes in its formulas do not stop an export.
        if query.export:
            answer = replace(answer, toml=defined.to_toml(definition))
        yield
        system = defined.system_from(definition)
    except defined.DefinitionError as error:
        return replace(answer, problems=error.problems[:50])
    yield
    if definition.buy is None:
        return answer
    assert system.example
    odds = yield from _quote_sample(system, system.example.price)
    answer = replace(answer, price_text=system.price_text(system.example.price))
    return replace(answer, **{"quote" if isinstance(odds, Quote) else "refusal": odds})


def _source(query: m.CheckGame, table: State | None) -> dict[str, Any]:
    if query.definition is not None:
        return query.definition
    if query.toml is not None:
        return defined.from_toml(query.toml)
    if query.preset in PRESETS:
        return defined.from_toml(defined.preset_text(query.preset))
    if query.preset is None and table and (rulebook := table.all(Rulebook).get(ONLY)):
        return rulebook.definition
    raise not_found("game that is data")


def _quote_sample(system: defined.DefinedSystem, price: dict[str, Any]) -> Steps[Quote | Refusal]:
    sample, words = system.game.definition.sample, system.game.words
    sheet, party = system.completed(sample.sheet), words.party.complete(sample.party)
    entities = [
        Campaign(ONLY, "", system.id, words.rules.complete(None)),
        Clock(ONLY),
        Party(ONLY, party, words.party.numbers(party)),
        Character("buyer", "The buyer", system.scores_of(sheet)),
        Dossier("buyer", sheet),
    ]
    buy: Buy[Any, Any] = Buy(
        id="", character="buyer", item=Goods("the goods", price), options=sample.options
    )
    return quote(system, State(entities=entities), _GM, buy, _NO_DICE)
