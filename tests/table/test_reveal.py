"""Seeds for secret rolls, revealing them, and dice drawn for a tabletop."""

import json
from hashlib import sha256

import pytest

from tests.table.goods import RIFLE
from vttbridge.model import limits
from vttbridge.model.entities import Draw
from vttbridge.table.decide import renew_dice
from vttbridge.table.views import view


def roll(table, visibility="gm", **more):
    fields = {"by": table.ann, "formula": "1d6 # Sneak", "faces": [3], **more}
    return table.do("roll", visibility=visibility, **fields)


def hashed(seed):
    return sha256(bytes.fromhex(seed.seed)).hexdigest()


def test_each_secret_roll_spends_the_oldest_announced_seed(table):
    announced = [each for event in table.log for each in event.seed_hashes]
    first, public, second = roll(table), roll(table, "public"), roll(table)
    assert [hashed(first.seeds[0]), hashed(second.seeds[0])] == announced[-8:-6]
    assert (first.seeds[0].nonce, first.seeds[0].seq) == (first.command, first.seq)
    assert "seed" not in table.seen(public, table.gm)
    renewed = renew_dice(table.state, table.context(), "later")
    table.state.apply(renewed)
    assert hashed(roll(table).seeds[0]) == renewed.seed_hashes[0]


def test_a_seed_goes_only_to_those_who_see_its_dice(table):
    seats = table.gm, table.ann, table.bob, table.spectator
    for visibility, expected in ("gm", [1, 1, 0, 0]), ("blind", [1, 0, 0, 0]):
        event = roll(table, visibility)
        assert [event.seeds[0].seed in table.seen(event, seat) for seat in seats] == expected


def test_outsiders_cannot_tell_a_roll_from_any_other_hidden_event(table):
    events = (
        roll(table),
        roll(table, formula="7", faces=[]),
        table.do("add_shop", name="Back room", open=False),
    )
    seen = [json.loads(table.seen(event, table.bob)) for event in events]
    assert {(tuple(each), len(each["seed_hashes"])) for each in seen} == {
        (("seq", "id", "type", "at", "command", "seed_hashes"), 1)
    }
    refusals = {table.refused("reveal", by=table.bob, seq=event.seq).message for event in events}
    assert len(refusals) == 1


@pytest.mark.parametrize("who", ["gm", "ann"])
def test_a_reveal_shows_that_roll_and_no_other_and_only_once(table, who):
    others = [roll(table)]
    secret = roll(table, formula="2#1d6+1 # Sneak", faces=[2, 5])
    others.append(roll(table))
    event = table.do("reveal", by=getattr(table, who), seq=secret.seq)
    seen = view(event, table.spectator)
    assert (seen.reveals, seen.title, seen.roller) == (secret.seq, "Sneak", "Player")
    assert (seen.rolls, seen.seeds) == (secret.rolls, view(secret, table.gm).seeds)
    assert not any(other.seeds[0].seed in table.seen(event, table.gm) for other in others)
    table.do("undo", seq=event.seq)
    assert table.refused("reveal", seq=secret.seq).code == "already_revealed"
    assert table.refused("reveal", seq=event.seq).code == "already_revealed"


def test_only_the_gm_reveals_a_blind_roll_or_that_of_another(table):
    blind, public = roll(table, "blind"), roll(table, "public")
    for_kay = roll(table, by=table.gm, character=table.kay)
    for event in blind, for_kay:
        assert table.refused("reveal", by=table.ann, seq=event.seq).code == "forbidden"
        assert view(table.do("reveal", seq=event.seq), table.bob).rolls[0].total == 3
    assert table.refused("reveal", seq=public.seq).code == "bad_request"
    assert table.refused("reveal", seq=999).code == "not_found"


def test_a_reveal_names_no_secret_goods_and_no_hidden_character(table):
    spy = table.add("Spy", visibility="gm", wealth=9)
    fields = {"character": table.kay, "ware": table.ware(**RIFLE), "secret": True}
    bought = table.do("buy", by=table.ann, faces=[20], **fields)
    spied = roll(table, "public", by=table.gm, character=spy)
    for event, by in (bought, table.ann), (spied, table.gm):
        seen = table.seen(table.do("reveal", by=by, seq=event.seq), table.bob)
        assert '"dice":[{' in seen
        assert [word for word in (RIFLE["name"], "Spy", spy) if word in seen] == []


def test_a_helper_cannot_reveal_the_roll_that_they_let_go_ahead(table):
    fields = {"character": table.kay, "ware": table.ware(**RIFLE), "helpers": [table.lee]}
    held = table.do("buy", by=table.ann, secret=True, **fields)
    done = table.do(
        "consent", by=table.bob, pending=held.created, character=table.lee, faces=[5, 20]
    )
    assert done.seeds[0].nonce == held.command
    assert table.refused("reveal", by=table.bob, seq=done.seq).code == "forbidden"


def draw(table, sides, *faces, by=None):
    return table.do(
        "draw_dice", by=by or table.ann, count=len(faces), sides=sides, faces=faces
    ).created


def using(formula, total, *draws, visibility="public"):
    rolls = [{"formula": formula, "total": total, "draws": draws}]
    return {"rolls": rolls, "message": "m1", "visibility": visibility}


def test_draws_are_the_gms_to_see_until_one_roll_uses_them(table):
    first, again = draw(table, 6, 6, 2), draw(table, 6, 4)
    drawn = table.log[-1]
    assert "face" not in table.seen(drawn, table.ann)
    assert table.refused("reveal", seq=drawn.seq).code == "bad_request"
    fields = using("2d6x + 3", 15, again, first)
    assert table.refused("use_draws", by=table.bob, **fields).code == "not_found"
    event = table.do("use_draws", by=table.ann, character=table.kay, title="Axe", **fields)
    seen = view(event, table.spectator)
    assert (seen.type, seen.title, seen.roller, seen.message) == ("roll", "Axe", "Kay", "m1")
    assert [(r.formula, r.total) for r in seen.rolls] == [("2d6x+3", 15)]
    assert [(seed.seq, seed.dice) for seed in seen.seeds] == [(drawn.seq - 1, 2), (drawn.seq, 1)]
    table.do("undo", seq=event.seq)
    assert table.refused("use_draws", by=table.ann, **fields).code == "not_found"


@pytest.mark.parametrize(
    ("formula", "total"),
    [("2d6+3", 20), ("1d6", 6), ("3d6", 8), ("2d8", 8), ("2d6ring", 8), ("1/(2d6-8)", 0)],
)
def test_a_roll_that_its_draws_do_not_make_shows_only_the_dice(table, formula, total):
    event = table.do("use_draws", by=table.ann, **using(formula, total, draw(table, 6, 6, 2)))
    assert [(r.label, r.formula, r.total) for r in event.rolls] == [("Dice only", "2d6", 8)]


def test_fate_dice_and_coins_keep_their_own_faces(table):
    draws = draw(table, "F", 1, 3, 3), draw(table, "C", 1, 2)
    [made] = table.do("use_draws", by=table.ann, **using("3df + 2dc", 2, *draws)).rolls
    assert (made.label, [die.face for die in made.dice]) == ("", [-1, 1, 1, 0, 1])


def test_a_blind_message_keeps_its_dice_from_the_roller(table):
    fields = using("1d20", 17, draw(table, 20, 17), visibility="blind")
    event = table.do("use_draws", by=table.ann, **fields)
    assert (view(event, table.ann).rolls, view(event, table.ann).seeds) == (None, None)
    assert table.refused("reveal", by=table.ann, seq=event.seq).code == "forbidden"
    assert view(table.do("reveal", seq=event.seq), table.bob).rolls[0].total == 17


def test_a_public_message_does_not_name_a_hidden_character(table):
    spy = table.add("Spy", visibility="gm", wealth=9)
    fields = using("1d20", 17, draw(table, 20, 17, by=table.gm))
    seen = view(table.do("use_draws", character=spy, **fields), table.bob)
    assert (seen.character, seen.roller, seen.rolls[0].total) == (None, None, 17)


def test_a_seat_keeps_its_latest_unused_draws_until_the_gm_clears_them(table):
    bobs = draw(table, 6, 1, by=table.bob)
    anns = [draw(table, 6, 1) for _ in range(limits.UNUSED_DRAWS_PER_SEAT + 1)]
    assert list(table.state.all(Draw)) == [bobs, *anns[1:]]
    table.do("clear_draws", draws=anns)
    assert list(table.state.all(Draw)) == [bobs]
