"""Starting occupations. Star*Drive's text has none, so these are d20 Modern's and d20 Future's."""

from typing import Annotated, Literal, get_args

from msgspec import Struct

from vttbridge.model.fields import Input

_PlusOne = Literal[
    "adventurer",
    "astronaut_trainee",
    "athlete",
    "colonist",
    "criminal",
    "gladiator",
    "law_enforcement",
    "military",
    "outcast",
    "rural",
    "student",
    "transporter",
]
_PlusTwo = Literal[
    "blue_collar",
    "creative",
    "drifter",
    "emergency_services",
    "investigative",
    "religious",
    "scavenger",
]
_PlusThree = Literal["academic", "technician", "white_collar"]
_PlusFour = Literal["celebrity", "doctor", "entrepreneur"]
_PlusSix = Literal["dilettante", "heir"]
Occupation = Literal[_PlusOne, _PlusTwo, _PlusThree, _PlusFour, _PlusSix]
_WELL_KNOWN = ("celebrity", "dilettante", "entrepreneur", "heir")


class OccupationRow(Struct, frozen=True):
    occupation: Annotated[Occupation, Input("Occupation")]
    wealth: Annotated[int, Input("Wealth", ge=0, le=20)]
    reputation: Annotated[int, Input("Reputation", ge=0, le=20)] = 0


_GROUPS = {1: _PlusOne, 2: _PlusTwo, 3: _PlusThree, 4: _PlusFour, 6: _PlusSix}
_WEALTH = {name: bonus for bonus, group in _GROUPS.items() for name in get_args(group)}
OCCUPATIONS = tuple(
    OccupationRow(name, _WEALTH[name], int(name in _WELL_KNOWN)) for name in sorted(_WEALTH)
)
