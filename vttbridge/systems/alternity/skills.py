"""Which skills suit a deal, and what a character rolls for each.

Alternity, "Acquisition Skill Checks".
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Character
from vttbridge.systems.alternity.dice import chance
from vttbridge.systems.alternity.structs import AlternityTurn, BuyingSkill, Price, Sheet

_BROAD_SKILL = {
    "bargain": "interaction",
    "small_business": "business",
    "corporate": "business",
    "illicit": "business",
    "bureaucracy": "administration",
    "street_smart": "street_smart",
    "charm": "interaction",
    "seduce": "interaction",
    "intimidate": "interaction",
    "bluff": "deception",
}
_MARKET_SKILL = {
    "shop": "small_business",
    "corporate": "corporate",
    "illegal": "illicit",
    "requisition": "bureaucracy",
}
_AVERAGE_ABILITY = 10


class Training(NamedTuple):
    """The score to roll against, and the penalty in steps for lacking the specialty skill."""

    name: str
    score: int
    step: int = 0
    fallback: str = ""


def _title(skill: str) -> str:
    return "Illicit Business" if skill == "illicit" else skill.replace("_", " ").title()


def _training(sheet: Sheet, skill: str) -> Training | None:
    if skill == "interaction":
        score = sheet.broad_skills.interaction
        return Training("Interaction", score, 2, "Interaction standing in") if score else None
    broad = _BROAD_SKILL[skill]
    if score := getattr(sheet.skills, skill):
        return Training(_title(skill), score)
    if score := getattr(sheet.broad_skills, broad):
        return Training(_title(broad), score, 1, "Broad skill")
    if score := getattr(sheet.abilities, broad):
        return Training(f"Untrained {_title(broad)}", score // 2, 1, "Untrained")
    return None


def best_of(
    turn: AlternityTurn, character: Character, skills: Sequence[str], step: int = 0
) -> Training:
    """Whichever of these skills is likeliest to pass at this step."""
    sheet = turn.sheet(character)
    usable = [found for skill in skills if (found := _training(sheet, skill))]
    if not usable:
        names = " or ".join(map(_title, skills))
        raise RefusedError(
            "no_skill", f"{character.name}'s sheet has no score for {names}, even untrained."
        )
    if len(usable) == 1:
        return usable[0]
    return max(usable, key=lambda found: chance(found.score, step + found.step))


def suited(prices: Iterable[Price]) -> list[str]:
    """The skills that suit every one of these goods."""
    skills = list(get_args(BuyingSkill))
    for price in prices:
        fitting = (_MARKET_SKILL[price.market], "" if price.fixed_price else "bargain")
        skills = [skill for skill in skills if skill in fitting]
    return skills


def choose(
    turn: AlternityTurn, character: Character, wanted: str | None, fitting: list[str], step: int
) -> Training:
    """The skill for the main check, with its fallback listed on the card."""
    if not wanted and not fitting:
        raise RefusedError("no_skill", "No skill suits this deal. Name one for the GM to allow.")
    if wanted or any(_training(turn.sheet(character), skill) for skill in fitting):
        training = best_of(turn, character, [wanted] if wanted else fitting, step)
    else:
        # Our ruling, since anyone may try these skills untrained.
        training = Training(
            f"Untrained {_title(fitting[0])}", _AVERAGE_ABILITY // 2, 1, "Untrained"
        )
        text = f"The sheet has no score for this, so an ability of {_AVERAGE_ABILITY} stands in."
        turn.card.note(text, mark="ours", private=True)
    if wanted and wanted not in fitting:
        turn.ask_gm(f"{_title(wanted)} is not the usual skill for this deal.")
    turn.card.modifier(training.fallback, training.step, private=True)
    return training
