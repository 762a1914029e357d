"""A definition's fields at work: their defaults and bounds, and values as numbers and words."""

from bisect import bisect
from collections.abc import Container, Mapping, Sequence
from keyword import iskeyword
from typing import Any

from vttbridge.model.entities import Wording
from vttbridge.systems.defined.definition import MAX_NUMBER, Field
from vttbridge.systems.defined.money import Currency
from vttbridge.systems.defined.problems import Problems

Values = dict[str, Any]
"""By field id: a whole number, an option's id, or true or false."""

_USUAL_MAX = 1000


def clamped(number: int, low: int, high: int) -> int:
    return low if number < low else high if number > high else number


class FieldType:
    """One field. It reads any stored value, since a game can be edited after values are stored."""

    def __init__(self, field: Field, currency: Currency) -> None:
        self.field, self.id, self.label, self.kind = field, field.id, field.label, field.kind
        self._currency = currency
        self.options = {
            option.id: place if option.value is None else option.value
            for place, option in enumerate(field.options)
        }
        usual = MAX_NUMBER if field.kind == "money" else max(field.min, _USUAL_MAX)
        self.min, self.max = field.min, usual if field.max is None else field.max
        self._labels = {option.id: option.label for option in field.options}
        self._by_number = {number: option for option, number in reversed(self.options.items())}
        self._plain = Wording(self.label, burden=field.burden)
        self._numbers = sorted(self._by_number)
        self._type: type = int
        self._allowed: Container[object] = range(self.min, self.max + 1)
        self.default: Any = max(self.min, min(self.max, 0))
        if field.kind == "choice":
            self._type, self._allowed = str, self.options
            self.default = next(iter(self.options), "")
        elif field.kind == "yes_no":
            self._type, self._allowed, self.default = bool, (False, True), False
        if self.accepts(field.default):
            self.default = field.default

    def accepts(self, value: object) -> bool:
        return type(value) is self._type and value in self._allowed

    def fitted(self, value: object) -> Any:
        """The value if it is allowed, or else the nearest number that is, or else the default."""
        if self.accepts(value):
            return value
        return self.of_number(value) if isinstance(value, int) else self.default

    def number(self, value: Any) -> int:
        return self.options[value] if self.kind == "choice" else int(value)

    def of_number(self, number: int) -> Any:
        """For a choice, the option with the highest value that is no higher, or else the lowest."""
        if self.kind == "choice":
            return self._by_number[self._numbers[max(0, bisect(self._numbers, number) - 1)]]
        return number > 0 if self.kind == "yes_no" else clamped(number, self.min, self.max)

    def moved(self, value: Any, steps: int) -> Any:
        """A choice moves along its list of options."""
        if self.kind != "choice":
            return self.of_number(value + steps)
        ids = list(self.options)
        return ids[clamped(ids.index(value) + steps, 0, len(ids) - 1)]

    def steps_between(self, old: Any, new: Any) -> int:
        ids = list(self.options)
        return ids.index(new) - ids.index(old) if self.kind == "choice" else int(new - old)

    def text(self, value: Any) -> str:
        if self.kind == "choice":
            return self._labels[value]
        if self.kind == "yes_no":
            return "Yes" if value else "No"
        return self._currency.text(value) if self.kind == "money" else f"{value:,}"

    def wording(self, score: int) -> Wording:
        if self.kind == "number":
            return self._plain
        value = score if self.kind == "money" else self.of_number(score)
        return Wording(self.label, self.text(value), self.field.burden)

    def allowed(self) -> str:
        if self.kind == "choice":
            return f"one of {', '.join(self.options)}"
        bounds = f"a whole number from {self.min:,} to {self.max:,}"
        return "true or false" if self.kind == "yes_no" else bounds


class FieldSet(dict[str, FieldType]):
    def __init__(self, fields: Sequence[Field], currency: Currency) -> None:
        super().__init__((field.id, FieldType(field, currency)) for field in fields)
        self._defaults: Values = {}
        for name, kind in self.items():
            self._defaults[name] = kind.fitted(self._defaults.get(kind.field.starts_as or ""))

    def complete(self, given: Mapping[str, Any] | None) -> Values:
        """A value that fits for every field, and nothing else."""
        if not given:
            return self._defaults.copy()
        values: Values = {}
        for name, kind in self.items():
            value = given.get(name)
            if value is None and kind.field.starts_as:
                value = values.get(kind.field.starts_as)
            values[name] = value if kind.accepts(value) else kind.fitted(value)
        return values

    def numbers(self, values: Values) -> dict[str, int]:
        return {name: kind.number(values[name]) for name, kind in self.items()}

    def taken_back(self, now: Values, before: Values, after: Values) -> Values:
        """`now`, less the change from `before` to `after`."""
        now, before, after = map(self.complete, (now, before, after))
        return {
            name: kind.moved(now[name], kind.steps_between(after[name], before[name]))
            for name, kind in self.items()
        }

    def check_values(self, values: Mapping[str, Any], path: str, problems: Problems) -> None:
        for name, value in values.items():
            if name not in self:
                problems.add(f"{path}.{name}", f"There is no field with the id “{name}”.")
            elif not self[name].accepts(value):
                problems.add(f"{path}.{name}", f"This must be {self[name].allowed()}.")


def words_for(fields: Mapping[str, FieldType], scores: Mapping[str, int]) -> dict[str, Wording]:
    return {name: fields[name].wording(score) for name, score in scores.items()}


def check_fields(fields: Sequence[Field], path: str, problems: Problems) -> None:
    problems.check_distinct((f"{path}[{n}].id", field.id) for n, field in enumerate(fields))
    for n, field in enumerate(fields):
        at, kind = f"{path}[{n}]", FieldType(field, Currency(()))
        options = [(f"{at}.options[{m}].id", option.id) for m, option in enumerate(field.options)]
        problems.check_distinct(options)
        if iskeyword(field.id):
            problems.add(
                f"{at}.id", f"Formulas cannot use the word “{field.id}”. Choose another id."
            )
        if kind.min > kind.max:
            problems.add(f"{at}.max", "The highest value cannot be below the lowest.")
        if (field.kind == "choice") != bool(field.options):
            problems.add(f"{at}.options", "A choice needs options, and no other field has them.")
        elif field.default is not None and not kind.accepts(field.default):
            problems.add(f"{at}.default", f"This must be {kind.allowed()}.")
        if field.public and len(set(kind.options.values())) < len(kind.options):
            problems.add(f"{at}.options", "Each option of a public choice needs its own value.")
        if field.starts_as and field.starts_as not in [earlier.id for earlier in fields[:n]]:
            problems.add(f"{at}.starts_as", "This must be the id of a field above this one.")
