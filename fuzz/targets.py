"""What must hold for any bytes at all. Each target returns what the product made of them."""

import io
import itertools
import json
import random
from fractions import Fraction
from functools import cache

from openpyxl import Workbook

from tests.invariants.game import Game
from tests.invariants.moves import Inventor
from vttbridge import dice
from vttbridge.model.answers import Refusal
from vttbridge.model.commands import Command
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import GetQuote, Refused
from vttbridge.spreadsheets import read_shop
from vttbridge.systems import SYSTEMS
from vttbridge.table.decide import decide
from vttbridge.table.quote import quote
from vttbridge.table.roll_odds import roll_odds
from vttbridge.table.steps import finish
from vttbridge.table.views import view

SYSTEM_IDS = [name for name, system in SYSTEMS.items() if system.starter_shop()]


def formula(data):
    """A total that JSON can carry, or an error that says whether dice were drawn."""
    chance, drawn = random.Random(0), []

    def draw(sides):
        drawn.append(sides)
        return chance.randint(1, sides)

    try:
        parsed = dice.read_rolls(data.decode(errors="replace")).rolls[-1].formula
        roll = dice.evaluate(parsed, draw)
    except dice.VoidRollError as void:
        assert drawn
        return void
    except dice.FormulaError as error:
        assert not drawn
        for suggestion in error.suggestions:
            dice.read_rolls(suggestion)
        return error
    assert len(roll.dice) == len(drawn)
    assert json.loads(encode(roll.total)) == roll.total
    chance.seed(0)
    assert dice.roll(roll.formula, draw).total == roll.total
    return roll


def odds(data):
    """A refusal, or odds that JSON can carry and that add up to 1."""
    answer = finish(roll_odds(data.decode(errors="replace")))
    for one in [] if isinstance(answer, Refusal) else answer:
        chances = [*(bar.chance for bar in one.totals), *filter(None, [one.void])]
        assert sum(Fraction(chance.exact) for chance in chances) == 1
    return json.loads(encode(answer))


@cache
def _game(system):
    """A table some way into a campaign."""
    game = Game(system, 0, trusting=False)
    for kind in game.system.commands:
        game.attempt("buy")
        # An edit would swap in another game.
        if (tag := kind.__struct_config__.tag) != "edit_game":
            game.attempt(tag)
    return game


def frame(data):
    """The first byte picks the system and the seat. A refusal rolls nothing; an event is stored."""
    game = _game(SYSTEM_IDS[data[0] // 2 % len(SYSTEM_IDS)] if data else SYSTEM_IDS[0])
    seat, request = game.ann if data and data[0] % 2 else game.gm, game.codec.read(data[1:])
    if isinstance(request, GetQuote):
        request = finish(quote(game.system, game.state, seat, request.command, game.context()))
    if not isinstance(request, Command):
        return json.loads(encode(request))
    game.reseed(0)
    draws, context = game.draws, game.context(getattr(request, "seq", None))
    result = decide(game.system, game.state, seat, request, context)
    if isinstance(result, Refusal):
        assert game.draws == draws
        return json.loads(encode(result))
    assert game.codec.events.decode(encode(result)) == result
    return json.loads(encode(view(result, seat)))


def shop(data):
    """The first byte picks the system. What is read without problems can be stocked."""
    game = _game(SYSTEM_IDS[data[0] % len(SYSTEM_IDS)] if data else SYSTEM_IDS[0])
    found = read_shop(data[1:], "shop", game.system)
    assert bool(found.problems) != bool(found.listings)
    encode(found)
    if found.listings:
        stock = {"type": "stock_shop", "id": "x" * 16, "shop": "s", "wares": found.listings}
        assert not isinstance(game.codec.read(encode(stock)), Refused)
    return found


def formula_seeds():
    yield from (b"4d6kh3+2 # hit", b"floor((2d8r<2x)/3)*1d%[luck]", b"4dFmin0-10d10cs>=7cf1")
    yield from (b"abs(round(1d6xo/7))-ceil(3d6!dl1max5)", b"2d20rr=1kl", b"6#4d6k3 # stats")
    yield from (b"{1d8x,(1d2)d(2*3)}kh%pow(2,1d2)", b"max(3dcc1,4d6evendfms<2)")
    yield b"/r 1d20+5 adv to hit, 2w6 fire"


def frame_seeds():
    for number, player in itertools.product(range(len(SYSTEM_IDS)), (0, 1)):
        game = _game(SYSTEM_IDS[number])
        seat, chance = game.ann if player else game.gm, random.Random(0)
        for kind, form in game.commands.items():
            if not player or form["x-role"] == "player":
                inventor = Inventor(game.system.id, game.state, seat, chance, game.words)
                command = {"type": kind, "id": "x" * 16, **inventor.command(form)}
                yield bytes([2 * number + player]) + encode(command)
                if "x-quotable" in form:
                    query = {"type": "quote", "id": "x" * 16, "command": command}
                    yield bytes([2 * number + player]) + encode(query)


def shop_seeds():
    for number, system in enumerate(map(SYSTEMS.get, SYSTEM_IDS)):
        rows = [{"name": n, **json.loads(encode(p)), "stock": 3} for n, p in system.starter_shop()]
        columns = list(dict.fromkeys(column for row in rows[:4] for column in row))
        lines = [columns, *([str(row.get(column, "")) for column in columns] for row in rows[:4])]
        for separator, encoding in ((",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")):
            yield bytes([number]) + "\r\n".join(map(separator.join, lines)).encode(encoding)
        yield bytes([number]) + _workbook(lines)


def _workbook(lines):
    book, file = Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    book.save(file)
    return file.getvalue()


TARGETS = {
    "formula": (formula, formula_seeds),
    "odds": (odds, formula_seeds),
    "frame": (frame, frame_seeds),
    "shop": (shop, shop_seeds),
}
