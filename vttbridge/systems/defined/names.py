"""The names that a formula can use, which depend on where in the definition it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from keyword import iskeyword
from typing import Any, NamedTuple, TypeVar

from vttbridge.systems.defined.definition import Definition, Effect, Field, Formula
from vttbridge.systems.defined.facts import Facts, UnrolledError
from vttbridge.systems.defined.fields import FieldSet, FieldType
from vttbridge.systems.defined.formulas import (
    FUNCTIONS,
    TOO_DEEP,
    Compiler,
    Compute,
    Exact,
    Term,
    Write,
    bounded,
    unknown,
)
from vttbridge.systems.defined.money import MAX_COINS, Currency
from vttbridge.systems.defined.problems import MistakeError, Problems

T = TypeVar("T")

PURSE = "purse"
GROUPS = ("sheet", "party", "price", "rules", "input", "helper", "earlier", "clock")
RESERVED = (
    *GROUPS,
    *FUNCTIONS,
    PURSE,
    "modifiers",
    "quantity",
    "paid",
    "helped",
    "success",
    "true",
    "false",
)
MAX_SIZE = 5_000
"""The numbers, names and signs in all of a definition's formulas."""


class Vocabulary:
    """A definition's fields, coins and tables, and the mistakes found in it so far."""

    def __init__(self, definition: Definition) -> None:
        self.currency = currency = Currency(definition.coins)
        coins = [Field(id=c.id, label=c.label, max=MAX_COINS) for c in definition.coins]
        self.sheet = FieldSet([*coins, *definition.sheet], currency)
        self.private = {f.id: self.sheet[f.id] for f in definition.sheet if not f.public}
        """A sheet's fields that are neither scores nor coins."""
        self.party = FieldSet(definition.party, currency)
        self.price = FieldSet(definition.price, currency)
        self.rules = FieldSet(definition.rules, currency)
        self.purse = FieldType(Field(id=PURSE, label="Purse", kind="money"), currency)
        self.tables = {table.id: table for table in definition.tables}
        self.has_helper = bool(definition.buy and definition.buy.helper)
        self.problems = Problems()
        self.size = 0


class Named(NamedTuple):
    """A value, a roll or the modifiers, compiled when a formula first uses it."""

    path: str
    compile: Callable[[Compiler], Compute]


class Scope:
    """`groups` are the fields within reach, and `counts` the plain numbers such as `quantity`."""

    def __init__(
        self, vocabulary: Vocabulary, groups: Mapping[str, FieldSet], counts: Iterable[str] = ()
    ) -> None:
        self.vocabulary, self.groups = vocabulary, groups
        self.used: set[str] = set()
        self.dice_formulas = 0
        self.helper_effects: list[tuple[FieldType, Effect, Compute | None]] = []
        """Each with its compiled `by`."""
        self._counts = set(counts)
        self._named: dict[str, Named] = {}
        self._terms: dict[str, Term | None] = {}
        self._readings: dict[str, tuple[str, int, int]] = {}

    def name(self, name: str, named: Named) -> None:
        self._named[name] = named

    def name_reading(self, name: str, roll: str, index: int, place: int) -> None:
        """The reading at `place` among those of the `index`th roll, which `roll` names."""
        self._readings[name] = roll, index, place

    def compile_named(self) -> None:
        """Also those that no formula uses, which may have mistakes all the same."""
        for name in self._named:
            self._named_term(name)

    def number(self, path: str, formula: Formula, **where: bool) -> Compute:
        return self.compiled(path, lambda compiler: compiler.number(formula), **where) or _zero

    def text(self, path: str, template: str, **where: bool) -> Write:
        return self.compiled(path, lambda compiler: compiler.text(template), **where) or str

    def compiled(
        self, path: str, build: Callable[[Compiler], T], *, dice: bool = False, now: bool = False
    ) -> T | None:
        """None after a mistake. With `now`, fields are read as earlier effects have left them."""
        compiler = self._compiler(now=now)
        with self.vocabulary.problems.at(path):
            built = self._build(compiler, build)
            if compiler.dice and not dice:
                raise MistakeError("This comes before the dice, so it cannot use a roll.")
            self.dice_formulas += compiler.dice
            return built
        return None

    def _compiler(self, *, now: bool = False) -> Compiler:
        words = self.vocabulary
        return Compiler(lambda name: self._term(name, now), words.tables, words.currency)

    def _build(self, compiler: Compiler, build: Callable[[Compiler], T]) -> T:
        if self.vocabulary.size > MAX_SIZE:
            self.vocabulary.problems.add("", f"The formulas have over {MAX_SIZE:,} parts in all.")
            self.vocabulary.problems.raise_any()
        try:
            return build(compiler)
        except RecursionError:
            raise MistakeError(TOO_DEEP) from None
        finally:
            self.vocabulary.size += compiler.size

    def _term(self, name: str, now: bool) -> Term:
        self.used.add(name)
        group, _, key = name.rpartition(".")
        if name in ("true", "false"):
            return Term(lambda _: name == "true")
        if name == "success" and now:
            return Term(lambda facts: facts.success)
        if name in self._readings:
            return self._reading_term(*self._readings[name])
        if name in self._named:
            return self._named_term(name)
        if name in self._counts or group == "earlier" in self._counts:
            return _count_term(name, earlier=group == "earlier")
        if name == PURSE and self._has_purse:
            words, source = self.vocabulary, "now" if now else "start"
            worth: Compute = lambda facts: words.currency.worth(getattr(facts, source)["sheet"])  # noqa: E731
            return Term(worth, words.purse, worth)
        if key not in self.groups.get(group, ()):
            raise self.absent(name) or unknown("field or value", name, self._names())
        kind = self.groups[group][key]
        if group == "helper" and not kind.field.public:
            raise MistakeError("Only a helper's public fields can be read.")
        return _field_term(group, kind, now)

    def absent(self, name: str) -> MistakeError | None:
        """Why a name that exists elsewhere cannot be used here. A likeness would mislead."""
        group, _, key = name.rpartition(".")
        if group == "helper" and group not in self.groups:
            return MistakeError("Only buying with helper = true, and its choices, have a helper.")
        if group in ("sheet", "price", "party", "input", "earlier") and group not in self.groups:
            return MistakeError(f"Nothing that starts with “{group}.” can be used here.")
        if group == "sheet" and key in self.vocabulary.sheet:
            return MistakeError("Everyone sees this, so it can use only public fields.")
        return None

    @property
    def _has_purse(self) -> bool:
        return "sheet" in self.groups and bool(self.vocabulary.currency.coins)

    def _names(self) -> list[str]:
        fields = [f"{group}.{key}" for group, keys in self.groups.items() for key in keys]
        return [*fields, *self._named, *self._readings, *self._counts, *[PURSE] * self._has_purse]

    def _named_term(self, name: str) -> Term:
        if name not in self._terms:
            self._terms[name] = None
            compiler, (path, build) = self._compiler(), self._named[name]
            compute: Compute = _zero
            with self.vocabulary.problems.at(path):
                compute = self._build(compiler, build)
            number = _remembered(name, compute)
            self._terms[name] = Term(number, depth=compiler.depth + 2, dice=compiler.dice)
        if (term := self._terms[name]) is None:
            raise MistakeError(f"“{name.strip()}” cannot be worked out, because it needs itself.")
        return term

    def _reading_term(self, roll: str, index: int, place: int) -> Term:
        # What a roll adds may be private, and is read only with the roll's own reading.
        added = self._named_term(roll)

        def read(facts: Facts) -> Exact:
            if index not in facts.readings:
                raise UnrolledError(index)
            if index in facts.secret_rolls:
                facts.read_private()
            return facts.readings[index][place] + (0 if place else added.number(facts))

        return Term(read, depth=added.depth + 1, dice=True)


def _zero(_: Any) -> Exact:
    return 0


def _count_term(name: str, *, earlier: bool) -> Term:
    def read(facts: Facts) -> Exact:
        counts: dict[str, int] = facts.start["counts"]
        if earlier and counts.get("earlier private"):
            facts.read_private()
        return counts.get(name, 0)

    return Term(read)


def _field_term(group: str, kind: FieldType, now: bool) -> Term:
    key, options = kind.id, kind.options

    def read(facts: Facts) -> Any:
        return (facts.now if now else facts.start)[group][key]

    def read_private(facts: Facts) -> Any:
        facts.read_private()
        return read(facts)

    raw = read_private if group == "sheet" and not kind.field.public else read
    return Term((lambda facts: options[raw(facts)]) if options else raw, kind, raw)


def _remembered(name: str, compute: Compute) -> Compute:
    def number(facts: Facts) -> Exact:
        if name not in facts.named:
            outer, facts.private = facts.private, False
            facts.named[name] = bounded(compute(facts)), facts.private
            facts.private = outer
        value, private = facts.named[name]
        if private:
            facts.read_private()
        return value

    return number


def check_names(ids: Sequence[tuple[str, str]], taken: Iterable[str], problems: Problems) -> None:
    """For the ids that formulas use by themselves, with no group before them."""
    problems.check_distinct(ids, taken)
    for path, name in ids:
        if name in RESERVED or iskeyword(name):
            problems.add(path, f"“{name}” already means something in a formula. Choose another id.")
