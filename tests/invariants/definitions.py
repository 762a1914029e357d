"""Made-up games that use every part of the format, with no thought for whether they make sense."""

OPTIONS = [
    {"id": name, "label": name, "value": 2 * n} for n, name in enumerate(("lo", "mid", "hi"))
]
COINS = [
    {"id": "crown", "label": "Crowns", "value": 12},
    {"id": "bit", "label": "Bits", "value": 1},
]


def random_definition(chance):
    return _Author(chance).definition()


class _Author:
    def __init__(self, chance):
        self.chance = chance
        self.coins = chance.random() < 0.3
        self.fields = {g: self._fields(g) for g in ("sheet", "party", "price", "rules")}

    def _fields(self, group):
        fields = []
        for name in self.chance.sample(
            ("account", "type", "roll", "id", "luck"), self.chance.randint(1, 3)
        ):
            kind = self.chance.choice(("number", "number", "number", "choice", "yes_no", "money"))
            more = {"choice": {"options": OPTIONS}, "yes_no": {}}.get(kind, {"min": -2, "max": 12})
            public = group == "sheet" and (not fields or self.chance.random() < 0.4)
            fields.append({"id": name, "label": name, "kind": kind, "public": public, **more})
        return fields

    def _named(self, *groups):
        return [f"{group}.{field['id']}" for group in groups for field in self.fields[group]]

    def formula(self, names, depth=2):
        chance = self.chance
        if depth == 0 or chance.random() < 0.3:
            return chance.choice([*names, *names, "1", "3", "0.5"])
        shapes = (
            "({} + {})",
            "({} - {})",
            "{} * {}",
            "{} / {}",
            "max({}, {})",
            "band({})",
            "if({}, {}, {})",
        )
        return chance.choice(shapes).format(*(self.formula(names, depth - 1) for _ in range(3)))

    def condition(self, names):
        sign = self.chance.choice(("<", ">=", "=", "!="))
        return f"{self.formula(names, 1)} {sign} {self.formula(names, 1)}"

    def roll(self, name, names):
        chance = self.chance
        kinds = [{"sides": 6}, {"sides": 4, "explode": True}, {"fate": True}, {"faces": [0, 0, 2]}]
        count = chance.choice((1, 2, f"min(2, {self.formula(names, 1)})"))
        dice = [{"count": count, **kind} for kind in chance.sample(kinds, chance.choice((1, 1, 2)))]
        read = chance.choice(("sum", "highest", "lowest", "count"))
        extra = [{"id": f"{name}_ones", "read": "count", "at_most": 1, "natural": True}]
        more = {"add": self.formula(names, 1), "readings": extra}
        more |= {"at_least": 2} if read == "count" else {}
        return {"id": name, "label": name, "dice": dice, "read": read, **more}

    def effects(self, names, targets):
        return [
            {"field": field, self.chance.choice(("by", "by", "to")): self.formula(names, 1)}
            for field in self.chance.sample(targets, self.chance.randint(0, min(2, len(targets))))
        ]

    def steps(self, on):
        chance, names = self.chance, self._named("party", "rules")
        targets = self._named("party")
        if on != "party":
            own = self._named("sheet") + ["purse"] * self.coins
            names, targets = names + own, targets + own
        names += [*self._named("price"), "quantity"] if on in ("buy", "item", "choice") else []
        names += ["earlier.base"] * (on == "choice")
        inputs = [
            {
                "id": "stake",
                "label": "Stake",
                "max": 3,
                "default": 0,
                "ask_gm": chance.random() < 0.3,
            }
        ]
        names += ["input.stake"] * (on != "everyone")
        later = [*names, "base", "modifiers"]
        rolled = [*later, *["main"] * 6, "main_ones", "loss"]
        outcomes = [
            {
                "label": f"Outcome {n}",
                "when": self.condition(rolled) if n < 2 else True,
                "success": n == 0 or chance.choice((True, False)),
                "text": f"Outcome {n}" + chance.choice(("", f" at {{{self.formula(rolled, 1)}}}")),
                "effects": self.effects(rolled, targets),
                "retry_after": chance.choice((0, 0, 5)),
                "notes": [{"text": "Noted", "when": self.condition(rolled)}][
                    : chance.randint(0, 1)
                ],
                "choices": ["again"] * (on != "party" and (on == "buy" or chance.random() < 0.4)),
            }
            for n in range(3)
        ]
        return {
            "inputs": inputs * (on != "everyone"),
            "values": [{"id": "base", "value": self.formula(names)}],
            "gates": [{"when": f"{chance.choice(names)} = 12", "refuse": "Twelve is unlucky."}],
            "modifiers": [{"label": "Edge", "value": self.formula(names, 1)}],
            "rolls": [
                self.roll("main", later) | {"add": "modifiers"},
                {"id": "loss", "label": "Loss", "dice": [{"sides": 2}]},
            ],
            "outcomes": outcomes,
        }

    def definition(self):
        def action(name, on, **more):
            return {"id": name, "label": name, "on": on, **self.steps(on), **more}

        price = {
            f["id"]: {"choice": "mid", "yes_no": True}.get(f["kind"], 3)
            for f in self.fields["price"]
        }
        return {
            "format": 1,
            "name": "Made up",
            "coins": COINS * self.coins,
            **self.fields,
            "tables": [{"id": "band", "rows": [{"at_most": 2, "value": 1}], "otherwise": 4}],
            "shift": {"field": self.fields["price"][0]["id"]},
            "shop": [{"name": name, "price": price} for name in ("Rope", "Lamp")],
            "buy": {**self.steps("buy"), "helper": True},
            "actions": [
                action("roll", "character"),
                action("sell", "item", takes_item=True),
                action("again", "choice", instead=self.chance.random() < 0.5),
                action("buy", "party"),
                action("season", "everyone", who="gm", ends_period=True, every_hours=20_000),
            ],
        }
