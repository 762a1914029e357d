"""Random campaigns in every system. Set VTTBRIDGE_CAMPAIGNS=500 for a long run with new seeds."""

import os
import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.invariants.definitions import random_definition
from tests.invariants.game import Game
from tests.invariants.moves import requests_of
from tests.support.invented import INVENTED, invented
from vttbridge.model.answers import Refusal
from vttbridge.systems import SYSTEMS
from vttbridge.systems.defined import read_definition, system_from

LONG_RUN = int(os.environ.get("VTTBRIDGE_CAMPAIGNS", "0"))
SETTINGS = settings(
    max_examples=LONG_RUN or 4,
    stateful_step_count=70,
    derandomize=not LONG_RUN,
    # Each step depends on all before it, so shrinking takes minutes and removes little.
    phases=[Phase.generate],
    report_multiple_bugs=False,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ANSWERS = {
    "request": ("offer", "offer", "offer", "decline"),
    "approval": ("approve", "approve", "approve", "decline"),
    "roll": ("answer_call", "answer_call", "answer_call", "decline"),
    "aid": ("consent", "consent", "consent", "approve", "decline"),
}
seeds = st.integers(0, 2**32)


class Campaign(RuleBasedStateMachine):
    def __init__(self, system, played):
        super().__init__()
        self.system, self.played, self.game = system, played, None

    @initialize(seed=seeds)
    def open_table(self, seed):
        self.game = Game(self.system, seed, trusting=seed % 4 == 3)

    @rule(seed=seeds)
    def take_a_turn(self, seed):
        game = self.game
        chance = game.reseed(seed)
        move = chance.choices(
            (self._any, self._shop, self._answer, self._novelty, self._undo), (3, 3, 3, 2, 1)
        )[0]
        move(game, chance)

    @staticmethod
    def _any(game, chance):
        # An edit swaps in a made-up game, so it must be rare if the first is to be played.
        weights = [
            0.2 if kind == "edit_game" else 4 if "x-quotable" in command else 1
            for kind, command in game.commands.items()
        ]
        return game.attempt(chance.choices(list(game.commands), weights)[0])

    @staticmethod
    def _shop(game, chance):
        characters = list(game.state.kinds["character"])
        if characters and game.system.max_helpers and chance.random() < 0.4:
            game.attempt("buy", helpers=[chance.choice(characters)], options=None)
        else:
            game.attempt("buy")

    @staticmethod
    def _novelty(game, chance):
        unplayed = [kind for kind in game.commands if not game.played[kind] and kind != "edit_game"]
        for kind in chance.sample(unplayed, min(len(unplayed), 3)):
            game.attempt(kind)

    def _answer(self, game, chance):
        if not game.pending():
            self._shop(game, chance)
            return
        pending = chance.choice(game.pending())
        if pending.stage == "offer":
            kinds = [kind for kind, form in game.commands.items() if "offer" in form["properties"]]
            game.attempt(chance.choice(kinds), character=pending.character, offer=pending.id)
        elif pending.stage == "choice":
            command = dict(chance.choice(pending.prompts).command)
            game.attempt(command.pop("type"), **command)
        else:
            kind = chance.choice(ANSWERS[pending.stage])
            asked = kind == "consent" and pending.waiting
            helper = {"character": pending.waiting[0]} if asked else {}
            game.attempt(kind, pending=pending.id, **helper)

    def _undo(self, game, chance):
        before = game.contents()
        event = self._any(game, chance)
        final = {"seat", "key", "undone", "overlay"}
        if event and not {p.kind for p in event.patches or ()} & final:
            gm = game.seats("gm")[0]
            assert game.play("undo", gm, {"seq": event.seq}), event
            # A request for help is not revived: one tap by the helper would buy again.
            gone = before.keys() - game.contents().keys()
            assert all(event.asked and before.pop(key).stage == "aid" for key in gone)
            assert game.contents() == before
            assert isinstance(game.send("undo", by=gm, seq=event.seq), Refusal)

    def seek(self, kinds, seed):
        """Play on, trying these commands at every turn."""
        for _ in range(40):
            if not (missing := sorted(kinds - self.game.played.keys())):
                return
            self.take_a_turn(seed)
            self.game.attempt("buy", self.game.seats("gm")[0], ruling={"waive": True})
            self.game.attempt(self.game.reseed(seed).choice(missing))
            self.the_table_makes_sense()

    @invariant()
    def the_table_makes_sense(self):
        self.game.check_table()

    def teardown(self):
        if self.game:
            self.game.check_replay()
            self.played.update(self.game.played)


@pytest.mark.timeout(3600 if LONG_RUN else 180)
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_random_campaign_keeps_every_promise(system):
    played = Counter()
    run_state_machine_as_test(lambda: Campaign(system, played), settings=SETTINGS)
    wanted = set(requests_of(system, "command"))
    if not SYSTEMS[system].max_helpers:
        wanted.remove("consent")
    if not SYSTEMS[system].starter_shop():
        wanted -= {"buy", "buy_list", "import_shop"}
    if not SYSTEMS[system].scores:
        wanted -= {"award", "sell_loot"}
    # A promise that holds only because a command is always refused proves nothing.
    for seed in range(40):
        if not (missing := wanted - played.keys()):
            return
        campaign = Campaign(system, played)
        campaign.open_table(seed)
        campaign.seek(missing, seed)
        campaign.teardown()
    pytest.fail(f"These never succeeded: {missing}")


@pytest.mark.parametrize("seed", range(LONG_RUN or 8))
def test_a_made_up_game_keeps_them_too(seed):
    play_briefly(system_from(read_definition(random_definition(random.Random(seed)))), seed)


@pytest.mark.parametrize("seed", range(LONG_RUN or 2))
@pytest.mark.parametrize("name", INVENTED)
def test_so_does_a_game_from_a_file(name, seed):
    play_briefly(invented(name), seed)


def play_briefly(system, seed):
    campaign = Campaign(system, played := Counter())
    campaign.open_table(seed)
    for turn in range(60):
        campaign.take_a_turn(turn)
        campaign.the_table_makes_sense()
    campaign.teardown()
    assert played["buy"]
