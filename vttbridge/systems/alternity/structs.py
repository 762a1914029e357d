"""What an Alternity table keeps."""

from typing import Annotated, Literal

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.fields import Input
from vttbridge.model.hints import When
from vttbridge.model.shopping import Order
from vttbridge.model.turn import Turn
from vttbridge.systems.alternity.rules import MAX_COST, Amount, Level, ProgressLevel, Rules, Steps

KEPT_PURCHASES = 20
"""Only four count towards a check, but older ones take their place after a refund."""

Score = Annotated[int, Input(ge=1, le=30)]
Hour = Annotated[int, Input(ge=0, le=10**12, purpose="game_hour")]

SellingSkill = Literal["bargain", "small_business", "corporate", "illicit"]
BuyingSkill = Literal[SellingSkill, "bureaucracy", "interaction"]
SKILL = Input(
    "Skill", up_front=True, blank="The best that suits", choices={"illicit": "Illicit business"}
)
Market = Literal["shop", "corporate", "illegal", "requisition"]


class Skills(Struct, frozen=True):
    bargain: Annotated[Score | None, Input("Bargain", up_front=True)] = None
    small_business: Annotated[Score | None, Input("Small business")] = None
    corporate: Annotated[Score | None, Input("Corporate")] = None
    illicit: Annotated[Score | None, Input("Illicit business")] = None
    bureaucracy: Annotated[Score | None, Input("Bureaucracy")] = None
    street_smart: Annotated[Score | None, Input("Street Smart specialty")] = None
    charm: Annotated[Score | None, Input("Charm")] = None
    seduce: Annotated[Score | None, Input("Seduce")] = None
    intimidate: Annotated[Score | None, Input("Intimidate")] = None
    bluff: Annotated[Score | None, Input("Bluff")] = None


class BroadScores(Struct, frozen=True):
    business: Annotated[Score | None, Input("Business")] = None
    administration: Annotated[Score | None, Input("Administration")] = None
    interaction: Annotated[Score | None, Input("Interaction", up_front=True)] = None
    street_smart: Annotated[Score | None, Input("Street Smart")] = None
    deception: Annotated[Score | None, Input("Deception")] = None


class BigPurchase(Struct, frozen=True):
    hour: Annotated[Hour, Input("Game hour")]
    secret: Annotated[bool, Input("Secret")] = False


class Sheet(Struct, frozen=True):
    wealth: Annotated[Level, Input("Wealth", "The Social Status level.")]
    skills: Annotated[
        Skills, Input("Specialty skills", "Ability plus rank. Leave out those not learned.")
    ] = Skills()
    broad_skills: Annotated[
        BroadScores, Input("Broad skills", "Used at +1 step without the specialty.")
    ] = BroadScores()
    abilities: Annotated[
        BroadScores,
        Input("Untrained", "The full ability score behind each skill. Half is used, at +1 step."),
    ] = BroadScores()
    authority: Annotated[Level, Input("Authority")] = 0
    fame: Annotated[Level, Input("Fame")] = 0
    amount: Annotated[
        Amount | None,
        Input("Wealth amount", "From Table G26. Empty uses the house rules' table.", unit="$"),
    ] = None
    proceeds: Annotated[Amount, Input("Sale proceeds", "Added for the next check only.")] = 0
    forgone: Annotated[int, Input("Checks forgone", ge=0, le=100)] = 0
    forgone_since: Annotated[Hour | None, Input("Forgone since", "The game hour.")] = None
    big_purchases: Annotated[
        tuple[BigPurchase, ...], Input("Latest expensive purchases", max_length=KEPT_PURCHASES)
    ] = ()
    always_rolls: Annotated[
        bool, Input("Rolls even for trivial purchases", "For a player who overdoes them.")
    ] = False


class Price(Struct, frozen=True, omit_defaults=True):
    cost: Annotated[
        int, Input("Relative cost", "As listed in the book.", ge=1, le=MAX_COST, unit="$")
    ]
    availability: Annotated[
        int,
        Input(
            "Availability",
            "-1 very common; 0 common; 1 rare or controlled; 2 military or very illegal; "
            "3 futuristic, one of a kind or restricted.",
            ge=-1,
            le=3,
            start=0,
        ),
    ]
    progress_level: Annotated[
        ProgressLevel | None,
        Input("Progress Level", "The cost halves for each level below the campaign's."),
    ] = None
    full_cost: Annotated[
        bool, Input("Keeps its full cost", "For older goods that are rare or still in demand.")
    ] = False
    market: Annotated[Market, Input("Market", "It decides which skill suits.")] = "shop"
    fixed_price: Annotated[bool, Input("Not negotiable", "Bargain does not suit.")] = False
    trivial: Annotated[bool, Input("Trivial", "No roll, if it is common.")] = False
    appreciates: Annotated[bool, Input("Gains value", "Like art or land, when sold.")] = False


class Options(Struct, frozen=True, omit_defaults=True):
    skill: Annotated[
        BuyingSkill | None,
        SKILL,
        Input(
            description="By default, your best that suits. Any that does not suit needs the GM, "
            "and so does broad Interaction, at +2 steps.",
        ),
    ] = None
    street_smart: Annotated[
        bool,
        Input(
            "Roll Street Smart first",
            "For illegal goods.",
            up_front=When("market", one_of=("illegal",)),
        ),
    ] = False
    sway: Annotated[
        Literal["charm", "seduce", "intimidate"] | None, Input("Work on the seller first")
    ] = None
    bluff: Annotated[bool, Input("Bluff the seller first", "Usually a crime.")] = False
    contact: Annotated[
        bool, Input("Use a Contact or Allegiance", "-2 steps, if the GM agrees.")
    ] = False
    forgo: Annotated[Steps, Input("Future checks to give up", "-1 step each.", up_front=True)] = 0
    status: Annotated[
        Literal["authority", "fame"] | None,
        Input("Use status", "If the GM agrees. The item is issued or borrowed, never owned."),
    ] = None
    recent: Annotated[
        Steps | None,
        Input("Steps for recent purchases", "The GM's own figure. Empty counts them."),
    ] = None


class Miss(Tagged, frozen=True):
    """A failed acquisition, for which the GM may allow something lesser or another try."""

    order: Order[Price]
    amount: int
    borrowed: bool = False


AlternityTurn = Turn[Sheet, Price, Rules, None, Miss]
