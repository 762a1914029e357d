"""What the editor makes of its questions and of whole games, judged by the server's checker."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.checkout import ROOT
from vttbridge.protocol.game_check import check_game
from vttbridge.protocol.messages import CheckGame
from vttbridge.systems import PRESETS, defined
from vttbridge.systems.defined.game import Game
from vttbridge.table.steps import finish

ROLLED = {"kind": "rolled", "count": 1, "sides": 4}
# Answers besides the usual ones; the sample's score and price; the chance of each outcome.
ODDS = {
    "d20 + 5 reaches 15 on 10 or more": ({"way": "total"}, 5, 15, ["11/20", "9/20"]),
    "no roll within one's means": ({"way": "total", "cheap": "unrolled"}, 9, 9, ["1"]),
    "2d6 + 2 - 1 in bands": ({"way": "bands"}, 2, 1, ["5/18", "4/9", "5/18"]),
    "two fives or sixes on three dice": ({"way": "pool"}, 3, 2, ["7/27", "20/27"]),
    "d100 under 45 - 10": ({"way": "under", "on_failure": ROLLED}, 45, 10, ["7/20", "13/20"]),
}
AWKWARD = [
    {"way": "total", "score": "{Roll}", "price_name": "Name", "refunds": True},
    {"way": "total", "score": "Богатство", "price_name": "if", "stated": "words"},
    {"way": "total", "count": 2, "sides": 100, "start": 1000, "highest": 1000},
    {"way": "total", "lowest": -1000, "start": -999, "on_success": ROLLED},
    {"way": "pool", "start": 50, "highest": 50, "sides": 2, "hit": 1},
    {"way": "bands", "stated": "words", "ranks": [{"label": "1", "value": 0}] * 2},
    {"way": "under", "start": "1", "score": "d20", "holder": "party"},
    {"way": "money", "sale": 0, "coins": [{"label": "Credits", "id": "cr", "value": 1}]},
    {
        "way": "money",
        "coins": [
            {"label": "As", "id": "as", "value": 1},
            {"label": "Talent", "id": "t", "value": "1,000,000"},
        ],
    },
]
INVENTED = sorted((ROOT / "tests" / "systems" / "defined" / "games").glob("*.toml"))
TEXTS = [*map(defined.preset_text, PRESETS), *(file.read_text("utf-8") for file in INVENTED)]
GAMES = [defined.plain(defined.read_definition(defined.from_toml(text))) for text in TEXTS]


@pytest.fixture(scope="module")
def made():
    answers = [case[0] for case in ODDS.values()] + AWKWARD
    printed = subprocess.check_output(
        ["node", "--import", "tsx", Path(__file__).with_name("editor_games.mts")],
        input=json.dumps({"answers": answers, "games": GAMES}).encode(),
        cwd=ROOT / "clients",
    )
    return json.loads(printed)


def checked(game):
    return finish(check_game(CheckGame(id="", definition=game), None))


def test_every_combination_of_answers_is_a_game(made):
    assert len(made["every"]) > 1600
    for game in made["every"]:
        Game(defined.read_definition(game))


def test_awkward_names_and_extreme_figures_give_a_game_with_odds(made):
    for game in made["answered"][len(ODDS) :]:
        found = checked(game)
        assert (found.problems, found.refusal) == ([], None), game


@pytest.mark.parametrize(("place", "case"), list(enumerate(ODDS.values())), ids=list(ODDS))
def test_the_game_plays_as_it_was_answered(made, place, case):
    _, score, price, chances = case
    sample = {"sheet": {"wealth": score}, "price": {"cost": price}}
    game = made["answered"][place] | {"sample": sample}
    found = {outcome.label: outcome.chance.exact for outcome in checked(game).quote.outcomes}
    in_order = [outcome["label"] for outcome in game["buy"]["outcomes"]]
    assert [found[label] for label in in_order if label in found] == chances


def test_opening_and_saving_a_game_changes_nothing(made):
    assert made["saved"] == GAMES
