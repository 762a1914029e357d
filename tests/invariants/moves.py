"""Commands made up from a system's published schema, so that a new one is played unasked."""

from tests.invariants.definitions import random_definition
from vttbridge.model.entities import PARTY
from vttbridge.protocol.schema import client_document
from vttbridge.systems import SYSTEMS

ONE_OF = ("ware", "offer", "item")
GUARDS = ("quoted", "expected", "edition")
FORMULAS = ("1d20+4", "4d6kh3", "2d6x", "7", "4dF", "1d")


def schema_of(system):
    """Of a system, or of the one with this id."""
    return client_document(SYSTEMS.get(system, system))


def requests_of(system, *kinds):
    """{wire name: definition} for every "command" or "query"."""
    definitions = schema_of(system)["$defs"].values()
    return {d["properties"]["type"]["enum"][0]: d for d in definitions if d.get("x-kind") in kinds}


class Inventor:
    """Fills in one command. Most ids are ones that suit, and a few are hidden, stale or foreign.

    `words` gives a new, unique word for each text, so that a leak can be traced to its source.
    """

    def __init__(self, system, state, seat, chance, words, stale=()):
        self.definitions = schema_of(system)["$defs"]
        self.state, self.seat, self.chance = state, seat, chance
        self.words, self.stale = words, list(stale)
        self.character = None
        self.detail = chance.choice((0.1, 0.3, 0.8))

    def command(self, definition, **given):
        properties = definition["properties"]
        if "character" in given:
            self.character = given["character"]
        elif "character" in definition["required"]:
            self.character = given["character"] = self.value(properties["character"])
        skipped = {"id", "type", *given}
        if set(ONE_OF) <= set(properties):
            skipped |= set(ONE_OF)
            if not set(ONE_OF) & set(given):
                source = self.chance.choice(("ware", "ware", "item"))
                given[source] = self.value(properties[source])
        return {**self._object(definition, skipped), **given}

    def _object(self, definition, skipped=()):
        return {
            name: self.value(schema, name)
            for name, schema in definition["properties"].items()
            if name not in skipped
            and (name in definition["required"] or self.chance.random() < self._odds(name))
        }

    def _odds(self, name):
        if name in GUARDS or (name == "ruling" and self.seat.role != "gm"):
            return 0.02
        return {"options": 0.7, "price": 0.8, "ruling": 0.1, "haggle": 0.1, "detail": 0.5}.get(
            name, self.detail
        )

    def value(self, schema, name="", ref=None):
        chance, ref = self.chance, schema.get("x-ref", ref)
        if "$ref" in schema:
            return self.value(self.definitions[schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            weights = [0.1 if option.get("type") == "null" else 1 for option in schema["anyOf"]]
            return self.value(chance.choices(schema["anyOf"], weights)[0], name, ref)
        if "enum" in schema:
            return chance.choice(schema["enum"])
        match schema["type"]:
            case "object" if "properties" in schema:
                return self._object(schema)
            case "object" if name == "definition":
                return random_definition(chance)
            case "object":
                key = self.value({"type": "string", **schema.get("propertyNames", {})})
                return {key: self.value(schema["additionalProperties"])}
            case "array":
                size = min(schema.get("minItems", 0) + chance.randint(0, 2), schema["maxItems"])
                return [self.value(schema["items"], ref=ref) for _ in range(size)]
            case "integer" | "number":
                return self._number(schema, name)
            case "string":
                return self._text(schema, name, ref)
            case "boolean":
                return chance.random() < 0.7
        return None

    def _number(self, schema, name):
        chance, low, high = self.chance, schema["minimum"], schema["maximum"]
        if name == "seq":
            return max(1, self.state.seq - int(chance.expovariate(0.1)))
        if chance.random() < 0.04:
            return chance.choice((low, high))
        wide = high > 100_000 and chance.random() < 0.5
        top = 10 ** chance.randint(2, 5) if wide else chance.choice((2, 6, 25))
        return max(low, min(high, chance.randint(0, top) + min(0, max(low, -2))))

    def _text(self, schema, name, ref):
        if ref is None:
            if "contentEncoding" in schema:
                return "bmFtZQ=="
            return self.chance.choice(FORMULAS) if name == "formula" else next(self.words)
        every, suited = self._ids(ref)
        careless = self.chance.random() < 0.08
        return self.chance.choice(([*every, *self.stale] if careless else suited) or ["missing"])

    def _ids(self, ref):
        kinds, (kind, _, tag) = self.state.kinds, ref.partition(":")
        characters, items = list(kinds["character"]), kinds["item"].values()
        if kind == "own_character":
            gm = self.seat.role == "gm"
            own = [c.id for c in kinds["character"].values() if gm or self.seat.id in c.owners]
            return characters, own
        if kind == "item":
            held = [
                i for i in items if self.character is None or i.holder in (self.character, PARTY)
            ]
            suited = [
                i
                for i in held
                if not tag or (i.detail and tag in ("*", i.detail.__struct_config__.tag))
            ]
            return list(kinds["item"]), [item.id for item in suited]
        every = {
            "holder": [*characters, PARTY],
            "account": characters + [item.id for item in items if item.balance is not None],
        }.get(kind) or list(kinds.get(kind, ()))
        return every, every
