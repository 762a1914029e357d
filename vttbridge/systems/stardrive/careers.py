"""Starting Wealth, the start of play, and new levels."""

from functools import reduce
from typing import Annotated, ClassVar

from msgspec.structs import asdict, replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, widened
from vttbridge.model.commands import Act, Command
from vttbridge.model.downtime import DAY
from vttbridge.model.draft import insiders, onlookers
from vttbridge.model.entities import Character, Dossier
from vttbridge.model.fields import CharacterId, Input, Role
from vttbridge.model.hints import Hints
from vttbridge.model.joining import NewCharacter, new_character
from vttbridge.model.masking import Mask
from vttbridge.model.stages import Stage
from vttbridge.model.wealth_check import with_bonus
from vttbridge.systems.stardrive.occupations import OCCUPATIONS, Occupation
from vttbridge.systems.stardrive.sheet import Play, Sheet, Traits


class RollCharacter(NewCharacter, frozen=True):
    """Add a character and roll their starting Wealth."""

    hints = Hints("Roll starting Wealth")
    occupation: Annotated[
        Occupation | None, Input("Occupation", "From d20 Modern and d20 Future.", up_front=True)
    ] = None
    occupation_bonus: Annotated[
        Annotated[int, Input(ge=0, le=20)] | None,
        Input("Occupation's Wealth bonus", "Only for one that is not in the list, or differs."),
    ] = None
    culture_bonus: Annotated[int, Input("Culture bonus", ge=-10, le=20)] = 0
    traits: Annotated[Traits, Input("Skills and feats")] = Traits()

    def perform(self, turn: Play) -> None:
        """Star*Drive, "Your Wealth Bonus". The occupations' bonuses are d20 Modern's."""
        character, traits = new_character(turn, self), self.traits
        row = next((r for r in turn.rules.occupations if r.occupation == self.occupation), None)
        occupation = self.occupation_bonus
        if occupation is None:
            occupation = row.wealth if row else 0
            if row in OCCUPATIONS and turn.rules.tables_borrowed:
                turn.card.note("Occupation bonuses come from d20 Modern.", mark="ours")
        if self.occupation_bonus or self.culture_bonus:
            turn.ask_gm(
                f"The bonuses for occupation ({occupation:+}) and culture "
                f"({self.culture_bonus:+}) are the player's own."
            )
        if traits != Traits():
            turn.ask_gm("Its skills and feats are the player's own figures.")
        bonuses = {
            "Occupation": occupation,
            "Culture": self.culture_bonus,
            "Windfall": 3 * traits.windfall,
            "Profession ranks": int(traits.profession_ranks > 0),
        }
        bonus = sum(turn.card.modifier(*named, private=True) for named in bonuses.items())
        bonus += turn.ruled()
        turn.card.note(f"Starting Wealth is {with_bonus('2d4', bonus)}.")
        wealth = max(0, turn.roll("Starting Wealth", with_bonus("2d4", bonus)))
        traits = replace(traits, reputation=traits.reputation + (row.reputation if row else 0))
        turn.set_sheet(character, Sheet(wealth, outfitting=True, **asdict(traits)))
        turn.card.conclude(f"Wealth +{wealth}")


def end_outfitting(turn: Play) -> int:
    """End character creation for everyone, and return how many were still in it."""
    outfitting = [c for c in turn.draft.all(Character) if turn.sheet(c).outfitting]
    for character in outfitting:
        turn.set_sheet(character, replace(turn.sheet(character), outfitting=False))
        turn.card.note(f"{character.name} has finished outfitting.", character)
    return len(outfitting)


def date_outfitting_bars(turn: Play, since: int) -> None:
    """Star*Drive, "Using Wealth", bars these until some time into play. Our ruling: one day."""
    for dossier in turn.draft.all(Dossier):
        retries = {name: since + DAY if at is None else at for name, at in dossier.retries.items()}
        turn.draft.put(replace(dossier, retries=retries))


class BeginPlay(Command, frozen=True):
    """End outfitting for everyone, so that shopping takes time from now on."""

    def perform(self, turn: Play) -> None:
        turn.card.show("Play begins", EVERYONE)
        if not end_outfitting(turn):
            raise RefusedError("bad_request", "Nobody is still outfitting.")
        turn.card.conclude("Shopping takes time from now on")


class LevelUp(Act, frozen=True):
    """Give the party a level, with a Profession check for each character."""

    role: ClassVar[Role] = "gm"
    characters: Annotated[
        tuple[CharacterId, ...],
        Input("Characters", "Leave it empty for all but the GM-only ones.", max_length=50),
    ] = ()
    level: Annotated[
        Annotated[int, Input(ge=2, le=1000)] | None,
        Input("Only those below this level", "Guards against giving the same level twice."),
    ] = None

    def perform(self, turn: Play) -> None:
        named = [
            turn.actor.find(Character, character) for character in dict.fromkeys(self.characters)
        ]
        party = named or [c for c in turn.draft.all(Character) if c.visibility != "gm"]
        rising = [c for c in party if self.level is None or turn.sheet(c).level < self.level]
        if not rising:
            raise RefusedError("nobody", "There is nobody to give that level to.")
        turn.card.character = named[0] if len(named) == 1 else None
        turn.card.show("A new level", reduce(widened, map(onlookers, rising)))
        ruled = turn.ruled()
        turn.play_stages([Stage.plain(who, _gain_level, who, ruled) for who in rising])
        turn.card.conclude("Profession checks made")


def _gain_level(turn: Play, character: Character, ruled: int) -> None:
    """Star*Drive, "Profession Check". With `level_gain` "srd", d20 Modern, "Regaining Wealth"."""
    sheet, name, srd = turn.sheet(character), character.name, turn.rules.level_gain == "srd"
    skill, bonuses = "Wisdom", {"Wisdom": sheet.wisdom}
    if sheet.profession_ranks:
        skill = "Profession"
        bonuses |= {
            "Profession ranks": sheet.profession_ranks,
            "Windfall": sheet.windfall,
            "other bonuses": sheet.profession_bonus,
        }
    bonus = sum(
        turn.card.modifier(f"{name}: {source}", value, character, private=True)
        for source, value in bonuses.items()
    )

    def points(total: int) -> int:
        fives = (total - sheet.wealth) // 5
        return 0 if fives < 0 else fives + 1 if srd else max(1, fives)

    label = f"{name}: {skill} check against DC {sheet.wealth}"
    mask = Mask(f"{name}: check against DC {sheet.wealth}", "1d20", insiders(character))
    gain = turn.check(label, with_bonus("1d20", bonus + ruled), points, character, mask=mask)
    if srd:
        gain += min(5, (sheet.profession_ranks + 4) // 5)
    turn.set_sheet(character, replace(sheet, level=sheet.level + 1, wealth=sheet.wealth + gain))
    turn.card.note(f"{name} gains {gain} Wealth.", character)
    turn.card.note(f"{name} is now level {sheet.level + 1}.", character, private=True)
