"""The choices that a failed Wealth test leaves open. The Virgin Expanse, "Acquisition Rules".

The text gives no figure for a narrow miss, so the default of `narrow_miss` is our own.
"""

from vttbridge.model.entities import Character, Prompt
from vttbridge.systems.virgin_expanse.prices import divide_up
from vttbridge.systems.virgin_expanse.structs import ExpanseTurn, Mishap, MissedDeal, MissedUpkeep


def burn_for(turn: ExpanseTurn, short: int) -> int:
    return divide_up(short, turn.rules.burn_bonus)


def offer_rescue(
    turn: ExpanseTurn,
    character: Character,
    goods: str,
    miss: MissedDeal | MissedUpkeep,
    *,
    gm_only: bool = False,
) -> bool:
    """Offer whichever rescues the character can afford. False if there are none."""
    loss = miss.deal.loss if isinstance(miss, MissedDeal) else 0
    burn, prompts = burn_for(turn, miss.short), []
    if burn + loss <= turn.sheet(character).wealth:
        prompts.append(Prompt(f"Burn {burn} Wealth", {"type": "burn_wealth"}))
    if miss.short <= turn.rules.narrow_miss:
        strain = miss.short * turn.rules.strain_per_point
        prompts.append(Prompt(f"Take -{strain} for a cycle", {"type": "take_strain"}))
    if not prompts:
        return False
    verb, refusal = (
        ("get", "Go without") if isinstance(miss, MissedDeal) else ("keep", "Let it lapse")
    )
    text = f"The test missed by {miss.short}. Burned Wealth is gone for good."
    if loss:
        text += f" The hull costs {loss} Wealth besides."
    prompts.append(Prompt(refusal, {"type": "accept_failure"}))
    title = f"{character.name} can still {verb} {goods}"
    turn.offer_choice(character, title, text, miss, prompts, gm_only=gm_only)
    return True


def bring_mishap(
    turn: ExpanseTurn, character: Character, goods: str, *, secret: bool, gm_only: bool = False
) -> None:
    turn.offer_choice(
        character,
        f"{character.name} has a mishap over {goods}",
        "It costs 1 Wealth unless it is dealt with. The GM decides, or the cycle's end does.",
        Mishap(secret),
        (
            Prompt("It was dealt with", {"type": "settle_mishap", "handled": True}, gm_only=True),
            Prompt("Lose 1 Wealth", {"type": "settle_mishap", "handled": False}, gm_only=True),
        ),
        gm_only=gm_only,
    )


def close_missed_deals(turn: ExpanseTurn, character: Character | None = None) -> None:
    """End the chance to rescue one character's failed Acquisitions, or everyone's."""
    for pending in turn.choices(character):
        if isinstance(pending.choice, MissedDeal):
            turn.draft.remove(pending)
            text = f"The failed test for {pending.choice.deal.order.name} can no longer be rescued."
            turn.card.private_note(text, turn.draft.audience_of(pending))
