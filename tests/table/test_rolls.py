"""Plain rolls, void rolls, and the links of the hash chain."""

from hashlib import sha256

from tests.support.table import notes
from tests.table.goods import RIFLE
from vttbridge.dice.fair import CHAIN_LENGTH
from vttbridge.table.decide import renew_dice
from vttbridge.table.views import view


def roll(table, **more):
    return table.do("roll", by=table.ann, **{"formula": "1d6", "faces": [3], **more})


def hashed(link):
    return sha256(bytes.fromhex(link)).hexdigest()


def test_a_roll_keeps_every_die_and_its_comment(table):
    event = roll(table, formula="4d6kh3 # bribe", faces=[3, 6, 1, 4])
    assert (event.title, event.by, event.rolls[0].total) == ("bribe", "Player", 13)
    assert [die.face for die in event.rolls[0].dice] == [3, 6, 1, 4]


def test_a_bad_formula_is_refused_with_its_position(table):
    refusal = table.refused("roll", formula="4d6zz")
    assert (refusal.code, refusal.message[:13]) == ("bad_formula", "At position 4")


def test_a_roll_that_fails_after_its_dice_stands_as_void_and_spends_its_link(table):
    event = roll(table, formula="6/(1d2-1)", faces=[1])
    assert (event.outcome[:4], event.rolls[0].total, event.fair.n) == ("Void", None, 1)
    assert [die.face for die in event.rolls[0].dice] == [1]
    assert roll(table).fair.n == 2


def test_repeats_are_one_event_on_one_link(table):
    event = roll(table, formula="3 # 1d20+2 # goblins", faces=[5, 20, 1])
    assert [(r.formula, r.total) for r in event.rolls] == [("1d20+2", n) for n in (7, 22, 3)]
    assert (event.title, event.fair.n, roll(table).fair.n) == ("goblins", 1, 2)


def test_a_list_is_one_event_with_a_roll_for_each_entry(table):
    event = roll(table, formula="/r 1d20+5 adv to hit, 2w6 damage # Axe", faces=[4, 17, 2, 3])
    assert (event.title, event.fair.n) == ("Axe", 1)
    assert [(r.label, r.formula, r.total) for r in event.rolls] == [
        ("to hit", "2d20kh1+5", 22),
        ("damage", "2d6", 5),
    ]


def test_the_words_of_a_secret_list_stay_secret(table):
    for visibility in ("gm", "blind"):
        event = roll(table, formula="d6 poison, d6 # poison", faces=[1, 2], visibility=visibility)
        assert "poison" in repr(view(event, table.gm))
        assert "poison" not in repr(view(event, table.bob))


def test_an_unclear_roll_is_refused_with_what_to_type(table):
    refusal = table.refused("roll", formula="4d6 kh3")
    assert (refusal.code, refusal.suggestions) == ("bad_formula", ["4d6kh3", "4d6 # kh3"])


def test_a_void_repeat_leaves_the_others_standing(table):
    event = roll(table, formula="3#6/(1d2-1)", faces=[2, 1, 2])
    assert [r.total for r in event.rolls] == [6, None, 6]
    assert (event.success, notes(event)) == (None, ["The roll is void: it divided by zero."])


def test_repeats_stop_when_explosions_have_used_up_the_dice(table):
    event = roll(table, formula="20#1d6x", faces=([6] * 599 + [1]) * 2)
    assert [len(r.dice) for r in event.rolls] == [600, 600]
    assert notes(event) == ["Stopped after 2 of 20 rolls, at the limit of 1,000 dice."]


def test_secret_repeats_stay_secret_and_blind_ones_tell_nothing(table):
    secret = roll(table, formula="2#1d6", faces=[1, 2], visibility="gm")
    assert [r.secret for r in view(secret, table.ann).rolls] == [True, True]
    assert (view(secret, table.bob).rolls, secret.fair) == (None, None)
    for faces in ([2, 2], [1, 2], [6] * 1000):
        blind = roll(table, formula="2#6/(1d6x-1)", faces=faces, visibility="blind")
        seen = view(blind, table.ann)
        assert (seen.rolls, seen.notes, seen.outcome) == (None, None, "Rolled blind for the GM")
        assert sum(len(r.dice) for r in view(blind, table.gm).rolls) == len(faces)


def test_each_public_event_takes_the_next_link_and_undo_does_not_rewind(table):
    skiff = {"name": "Skiff", "price": {"dc": 21}}
    first = table.do("buy", character=table.kay, item=skiff, faces=[20, 1])
    table.do("undo", seq=first.seq)
    assert roll(table, visibility="gm").fair is None
    assert roll(table, formula="7", faces=[]).fair is None
    second = roll(table)
    assert (len(first.rolls), first.fair.n, second.fair.n) == (2, 1, 2)
    assert hashed(first.fair.link) == table.log[0].anchors[0].anchor
    assert hashed(second.fair.link) == first.fair.link


def test_a_held_command_takes_no_link_until_it_goes_ahead(table):
    fields = {"character": table.kay, "ware": table.ware(**RIFLE), "helpers": [table.lee]}
    held = table.do("buy", by=table.ann, **fields)
    done = table.do("approve", pending=held.created, faces=[5, 2])
    assert (held.fair, done.fair.n, done.asked) == (None, 1, held.command)


def test_a_spent_chain_gives_way_to_its_spare_and_announces_another(table):
    spare = table.log[0].anchors[1]
    *_, last, first = (roll(table) for _ in range(CHAIN_LENGTH + 1))
    assert (last.fair.n, last.anchors) == (CHAIN_LENGTH, None)
    assert (first.fair.chain, first.fair.n, hashed(first.fair.link)) == (
        spare.chain,
        1,
        spare.anchor,
    )
    assert table.state.chains.anchors == [spare, *first.anchors]


def test_a_new_epoch_retires_every_chain(table):
    roll(table)
    renewed = renew_dice(table.state, table.context(), "later")
    table.state.apply(renewed)
    assert hashed(roll(table).fair.link) == renewed.anchors[0].anchor
    assert table.state.chains.anchors == renewed.anchors
    used = table.log[0].anchors[0], renewed.anchors[0]
    assert table.state.used_anchors == {anchor.chain: anchor.anchor for anchor in used}


def test_a_roll_names_its_character_who_must_be_the_rollers(table):
    seen = view(roll(table, character=table.kay), table.spectator)
    assert (seen.by, seen.roller, seen.character) == ("Player", "Kay", table.kay)
    assert table.refused("roll", by=table.bob, formula="1", character=table.kay).code == "forbidden"
    assert roll(table).roller is None


def test_a_hidden_or_private_characters_roll_reaches_only_those_who_see_it(table):
    spy = table.add("Spy", owner=table.ann, visibility="private", wealth=1)
    ogre = table.add("Ogre", owner=table.ann, visibility="gm", wealth=1)
    seats = table.gm, table.ann, table.bob, table.spectator
    for character, visibility, told in (spy, "public", 2), (spy, "gm", 1), (ogre, "public", 1):
        event = table.do(
            "roll", formula="1d6", character=character, visibility=visibility, faces=[3]
        )
        types = [view(event, seat).type for seat in seats]
        assert (types, event.fair) == (["roll"] * told + ["hidden"] * (4 - told), None)
    assert table.refused("roll", by=table.ann, formula="1", character=ogre).code == "not_found"


def test_a_blind_roller_is_told_the_formula_that_they_sent(table):
    seen = view(roll(table, formula="1d6+2 # listen", visibility="blind"), table.ann)
    assert (seen.formula, seen.rolls) == ("1d6+2 # listen", None)
