"""A game's money rules as data. docs/game-format.md is the reference."""

from typing import Annotated, Literal

from msgspec import Struct

from vttbridge.model.events import Grade
from vttbridge.model.fields import KEY, PROSE, STORY, Input, Name

MAX_NUMBER = 10**12
MAX_FIELDS = 30
MAX_HOURS = 100 * 360 * 24

Key = Annotated[str, Input("Id", min_length=1, max_length=30, pattern=KEY)]
Label = Annotated[Name, Input("Label", max_length=60)]
Words = Annotated[str, Input("Text", max_length=300, pattern=PROSE)]
Sentence = Annotated[Words, Input(min_length=1, pattern=STORY)]
Number = Annotated[int, Input(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Formula = Annotated[str, Input(max_length=300)] | Number | bool
Setting = Number | Key | bool
Settings = Annotated[dict[Key, Setting], Input(max_length=MAX_FIELDS + 10)]
Faces = Annotated[tuple[Annotated[int, Input(ge=-1000, le=1000)], ...], Input(max_length=100)]
Read = Literal["sum", "highest", "lowest", "count"]


class Part(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Stored definitions leave out their defaults, so a default can never change."""


class Option(Part, frozen=True, kw_only=True):
    """One answer of a choice. Without a `value`, it counts as its place in the list, from 0."""

    id: Key
    label: Label
    value: Number | None = None


class Field(Part, frozen=True, kw_only=True):
    """Something that is kept on a sheet, the party, a price or the house rules, or is asked for."""

    id: Key
    label: Label
    kind: Literal["number", "choice", "yes_no", "money"] = "number"
    help: Words = ""
    min: Number = 0
    max: Number | None = None
    options: Annotated[tuple[Option, ...], Input(max_length=40)] = ()
    default: Setting | None = None
    starts_as: Key | None = None
    public: bool = False
    burden: bool = False
    ask_gm: bool = False


Fields = Annotated[tuple[Field, ...], Input(max_length=MAX_FIELDS)]


class Coin(Part, frozen=True, kw_only=True):
    """A denomination. Its `value` is in the smallest coin."""

    id: Key
    label: Label
    value: Annotated[int, Input(ge=1, le=10**6)]
    change: bool = True


class Row(Part, frozen=True, kw_only=True):
    """It matches one option's id as `key`, or numbers in a range whose ends may be open."""

    value: Number
    key: Key | None = None
    at_least: Number | None = None
    at_most: Number | None = None


class Table(Part, frozen=True, kw_only=True):
    id: Key
    label: Label | None = None
    rows: Annotated[tuple[Row, ...], Input(min_length=1, max_length=100)]
    otherwise: Number = 0


class Value(Part, frozen=True, kw_only=True):
    """A name for a formula. It always reads the fields as they were when the action began."""

    id: Key
    value: Formula


class Gate(Part, frozen=True, kw_only=True):
    when: Formula
    refuse: Sentence


class Modifier(Part, frozen=True, kw_only=True):
    label: Label
    value: Formula


class Dice(Part, frozen=True, kw_only=True):
    """Like dice. They have `sides`, or `faces` of their own, or are `fate` dice.

    With `faces`, `symbols` says what each side counts as for other readings, and `names` what
    the card calls each side.
    """

    count: Formula = 1
    sides: Formula | None = None
    faces: Faces = ()
    symbols: Annotated[dict[Key, Faces], Input(max_length=5)] = {}
    names: Annotated[tuple[Label, ...], Input(max_length=100)] = ()
    fate: bool = False
    explode: bool = False


class Reading(Part, frozen=True, kw_only=True):
    """One way to turn a roll's dice into a number. `natural` leaves out what explosions add."""

    id: Key
    read: Read = "sum"
    keep: Annotated[int, Input(ge=1, le=10)] = 1
    at_least: Formula | None = None
    at_most: Formula | None = None
    natural: bool = False


class Roll(Reading, frozen=True, kw_only=True):
    """Dice that are thrown once, when a formula first needs one of their readings."""

    label: Label
    dice: Annotated[tuple[Dice, ...], Input(min_length=1, max_length=4)]
    add: Formula = 0
    readings: Annotated[tuple[Reading, ...], Input(max_length=4)] = ()


class Effect(Part, frozen=True, kw_only=True):
    """Sets a field `to` a value, or changes it `by` one."""

    field: Annotated[str, Input(max_length=40)]
    to: Formula | None = None
    by: Formula | None = None
    when: Formula = True


class Remark(Part, frozen=True, kw_only=True):
    """A line on the card. `ours` marks a ruling that is not in the game's book."""

    text: Sentence
    when: Formula = True
    ours: bool = False


Effects = Annotated[tuple[Effect, ...], Input(max_length=20)]
Remarks = Annotated[tuple[Remark, ...], Input(max_length=8)]


class Outcome(Part, frozen=True, kw_only=True):
    """The first whose `when` holds is the result. A `success` delivers or takes the goods."""

    label: Label
    when: Formula = True
    success: bool | None = None
    grade: Grade | None = None
    text: Words = ""
    quantity: Formula | None = None
    retry_after: Formula | None = None
    effects: Effects = ()
    notes: Remarks = ()
    choices: Annotated[tuple[Key, ...], Input(max_length=5)] = ()


class Steps(Part, frozen=True, kw_only=True):
    """What buying and every other action are made of, in the order that they are played."""

    inputs: Annotated[tuple[Field, ...], Input(max_length=10)] = ()
    values: Annotated[tuple[Value, ...], Input(max_length=20)] = ()
    gates: Annotated[tuple[Gate, ...], Input(max_length=10)] = ()
    approval: Literal["none", "usual", "always"] | None = None
    modifiers: Annotated[tuple[Modifier, ...], Input(max_length=12)] = ()
    notes: Remarks = ()
    rolls: Annotated[tuple[Roll, ...], Input(max_length=5)] = ()
    effects: Effects = ()
    outcomes: Annotated[tuple[Outcome, ...], Input(min_length=1, max_length=12)] = (
        Outcome(label="Done"),
    )


class Buying(Steps, frozen=True, kw_only=True):
    helper: bool = False


class Action(Steps, frozen=True, kw_only=True):
    """Anything but buying. One that is `on` a choice can only follow another's outcome."""

    id: Key
    label: Label
    help: Words = ""
    verb: Label | None = None
    on: Literal["character", "item", "choice", "everyone", "party"] = "character"
    who: Literal["player", "gm"] = "player"
    takes_item: bool = False
    when: Formula = True
    instead: bool = False
    party_effects: Effects = ()
    ends_period: bool = False
    every_hours: Annotated[int, Input(ge=1, le=MAX_HOURS)] | None = None


class Condition(Part, frozen=True, kw_only=True):
    """The word shown beside a character's scores."""

    label: Label
    when: Formula = True


class Shift(Part, frozen=True, kw_only=True):
    """What one step of a shop's price shift does to a price field."""

    field: Key
    by: Annotated[int, Input(ge=-1000, le=1000)] = 1
    percent: bool = False


class Stock(Part, frozen=True, kw_only=True):
    name: Name
    price: Settings


class Sample(Part, frozen=True, kw_only=True):
    """The buyer and the price for which the editor shows odds."""

    sheet: Settings = {}
    party: Settings = {}
    price: Settings = {}
    options: Settings = {}


class Definition(Part, frozen=True, kw_only=True):
    """With no `buy`, a table has dice and any actions, but no shops."""

    format: Literal[1]
    name: Name
    blurb: Words = ""
    credit: Annotated[Words, Input(max_length=1000)] = ""
    period: Label | None = None
    natural_20: Grade | None = None
    natural_1: Grade | None = None
    coins: Annotated[tuple[Coin, ...], Input(max_length=8)] = ()
    sheet: Fields = ()
    party: Annotated[tuple[Field, ...], Input(max_length=8)] = ()
    price: Annotated[tuple[Field, ...], Input(max_length=12)] = ()
    rules: Fields = ()
    tables: Annotated[tuple[Table, ...], Input(max_length=20)] = ()
    conditions: Annotated[tuple[Condition, ...], Input(max_length=12)] = ()
    price_text: Words = ""
    shift: Shift | None = None
    award: Key | None = None
    buy: Buying | None = None
    actions: Annotated[tuple[Action, ...], Input(max_length=20)] = ()
    shop: Annotated[tuple[Stock, ...], Input(max_length=100)] = ()
    sample: Sample = Sample()
