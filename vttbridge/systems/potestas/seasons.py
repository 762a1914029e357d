"""Each season's income from employment and investments. Potestas, "Gaining Wealth"."""

from collections import defaultdict
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience, narrowed
from vttbridge.model.commands import Act
from vttbridge.model.downtime import QUARTER
from vttbridge.model.draft import insiders, onlookers, secrecy
from vttbridge.model.entities import PARTY, Character, Dossier
from vttbridge.model.events import Modifier
from vttbridge.model.fields import Input, OwnCharacterId, Role
from vttbridge.model.hints import Hints
from vttbridge.model.masking import Mask
from vttbridge.model.stages import Stage
from vttbridge.model.wealth_check import Swing, with_bonus
from vttbridge.systems.potestas.sheet import Investment, Play, Possession
from vttbridge.systems.potestas.wealth import credit_gaps, move, swing

Portfolio = list[tuple[Possession, int]]
"""Investments, oldest first, each with the Value of its return."""


def _portfolios(turn: Play) -> defaultdict[str | None, Portfolio]:
    by_earner: defaultdict[str | None, Portfolio] = defaultdict(list)
    for item in turn.actor.items():
        if isinstance(item.detail, Investment):
            earner = item.detail.collector if item.holder == PARTY else item.holder
            by_earner[earner].append((item, item.detail.returns))
    return by_earner


def _earn(
    turn: Play,
    earner: Character,
    source: str,
    bonuses: dict[str, int],
    returns: int | None = None,
    audience: Audience = None,
) -> None:
    """One check for income, against Wealth as it now stands.

    `returns` is the Value of an investment's return, or None for employment.
    """
    rules, wealth = turn.rules, turn.sheet(earner).wealth
    source, audience = f"{earner.name}, {source}", narrowed(audience, onlookers(earner))
    label = f"{source}: check against {wealth}"
    # Onlookers cannot see the sheet, so they get the die without the skill modifier.
    mask = Mask(label, "1d20", insiders(earner)) if returns is None else None
    turn.card.modifiers += [
        Modifier(f"{source}: {name}", value, audience=mask.insiders if mask else audience)
        for name, value in bonuses.items()
        if value
    ]

    def read(_: int, result: int) -> Swing:
        missed = rules.income_must_pass and result < wealth
        return Swing() if missed else swing(rules, result, wealth, returns)

    formula = with_bonus("1d20", sum(bonuses.values()) + turn.ruled())
    gain = turn.judge(label, formula, read, earner, audience=audience, mask=mask)
    gained = move(turn, earner, gain.roll(turn, f"{source}: Wealth gained", earner, audience))
    turn.card.private_note(f"{source}: {f'+{gained} Wealth' if gained else 'no gain'}.", audience)


def _income(turn: Play, earner: Character, portfolio: Portfolio) -> list[Stage]:
    """Our ruling on the order: employment first, and then each investment from the oldest."""
    sheet = turn.sheet(earner)
    sources: list[tuple[Any, ...]] = [("employment", {"skill": sheet.skill})] * sheet.employed
    # Secret ones go last. Otherwise a public check's target would reveal what they had gained.
    for item, returns in sorted(portfolio, key=lambda held: secrecy(held[0])):
        bonuses = {"return": returns, "investment": -10}
        sources.append((item.name, bonuses, returns, turn.draft.audience_of(item)))
    return [Stage.plain(earner, _earn, earner, *source) for source in sources]


class NewSeason(Act, frozen=True):
    """End the season: everyone's work and investments roll for income."""

    hints = Hints("End the season")
    role: ClassVar[Role] = "gm"
    hours: Annotated[
        int, Input("Hours that pass", "A season is 90 days.", ge=0, le=4 * QUARTER)
    ] = QUARTER
    season: Annotated[
        Annotated[int, Input(ge=1, le=10**6)] | None,
        Input(
            "Only if this is the season that ends",
            "Guards against paying a season twice.",
            purpose="next_period",
        ),
    ] = None

    def perform(self, turn: Play) -> None:
        season = turn.clock.period + 1
        if self.season not in (None, season):
            raise RefusedError("stale", f"This is season {season}.")
        turn.card.show(f"Season {season} ends", EVERYONE)
        turn.card.hours = self.hours
        turn.draft.put(replace(turn.clock, period=season, hour=turn.clock.hour + self.hours))
        for dossier in turn.draft.all(Dossier):
            turn.draft.put(replace(dossier, hours=0))
        turn.ruled()
        credit_gaps(turn)
        portfolios = _portfolios(turn)
        stages = [
            stage
            for character in turn.draft.all(Character)
            for stage in _income(turn, character, portfolios.pop(character.id, []))
        ]
        for unclaimed in portfolios.values():
            for item, _ in unclaimed:
                turn.card.private_note(f"Nobody collects from {item.name}.", GM_ONLY)
        turn.play_stages(stages)
        turn.card.conclude("Income is in")


class CollectIncome(Act, frozen=True):
    """See the odds of one character's income. Only the GM can roll it outside a season."""

    hints = Hints("Seasonal income")
    character: OwnCharacterId

    def perform(self, turn: Play) -> None:
        earner = turn.own_character(self.character)
        turn.card.about(earner, f"{earner.name} collects a season's income")
        portfolio = _portfolios(turn)[earner.id]
        if not (portfolio or turn.sheet(earner).employed):
            raise RefusedError("no_income", f"{earner.name} has no employment or investments.")
        turn.ask_gm("This is on top of the income that each new season brings.")
        credit_gaps(turn)
        turn.ruled()
        turn.play_stages(_income(turn, earner, portfolio))
        turn.card.conclude("Income is in")
